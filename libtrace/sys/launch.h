/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/base.h"

/* Once the first process of that namespace has ended, no other can be made in it. */
bool launch_children_get_other_pids(void);

/*
 * Runs the hotorder command, unseen by the program, and waits for it. Returns
 * its wait status or a negative errno. The caller is inside own_stack_run().
 */
int launch_tool(char *const arguments[], char *const environment[], bool quiet);
