/* SPDX-License-Identifier: MIT */
#pragma once

/* Returns 0, or -1 if there is no step with that name. */
int steps_apply(const char *name, long *number);
