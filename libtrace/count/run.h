/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/base.h"

/* Starts the run if it has not started. Returns whether calls can be counted. */
bool run_start(void);
bool run_is_recording(void);

/* Whether the effective user is another than at the start. */
bool run_has_changed_user(void);

/* Gives back address space, after the program has lowered its limit. */
void run_fit_address_space(void);
