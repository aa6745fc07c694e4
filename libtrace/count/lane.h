/* SPDX-License-Identifier: MIT */
/*
 * A lane is a set of counters that one thread has to itself, so that counting
 * needs no atomic instruction. A thread without one is still counted exactly,
 * on the edges' shared counts.
 */
#pragma once

#include <sys/types.h>

#include "count/hints.h"

/* Returns this thread's hints, with a lane, or NULL if it cannot have one. */
struct hints *lane_acquire(void);

/* For a thread whose TLS another task is about to share. */
void lane_renounce(void);

uint32_t lanes_in_use(void);
void lanes_disable_hints(void);

/* Maps hints for the threads that a sandbox will not let us map any for. */
void lanes_keep_spare_hints(void);

void lanes_mark_exiting(pid_t pid);
bool lanes_have_running_process(pid_t pid);
