/* SPDX-License-Identifier: MIT */
#pragma once

/* From now on, a run's file that is cut short or cannot be written is lost, and no more. */
void lost_file_watch(void);
