/* SPDX-License-Identifier: MIT */
/* From the return addresses that stubs have counted, to calls between functions. */
#pragma once

#include "record/jumps/jump-run.h"

/* Once, at the end of a run. Returns how many calls found no room to note their callers. */
uint64_t edges_take(const struct jump_run *run);
