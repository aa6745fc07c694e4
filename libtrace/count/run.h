/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/base.h"

/* Starts the run if it has not started. Returns whether calls can be counted. */
bool run_start(void);
bool run_is_recording(void);

/* Whether the effective user is another than at the start. */
bool run_has_changed_user(void);

/* In the child of a fork, which the kernel cannot have been asked to wipe under a doubted filter.
 */
void run_note_fork(void);
