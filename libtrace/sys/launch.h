/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/base.h"

/* The caller of these two is inside own_stack_run(), for the first as the run starts. */
void launch_prepare(void);
bool launch_is_safe(void);

/*
 * Runs the hotorder command, unseen by the program, and waits for it. Returns
 * its wait status or a negative errno. The caller is inside own_stack_run().
 */
int launch_tool(char *const arguments[], char *const environment[], bool quiet);
