/* SPDX-License-Identifier: MIT */
/* Has the tool write the results as the process exits. */
#pragma once

void finish_run(void);

/* Keeps a thread that exit would already have ended from running on while we wait. */
void finish_hold_other_thread(void);
