/* SPDX-License-Identifier: MIT */
#pragma once

#include "base.h"

/*
 * Runs the hotorder command, unseen by the program, and waits for it. Returns
 * its wait status or a negative errno. The caller is inside aside_run().
 */
int launch_tool(char *const arguments[], char *const environment[], bool quiet);
