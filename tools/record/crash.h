/* SPDX-License-Identifier: MIT */
/* Telling a call log of the signal that ended the command. */
#pragma once

#include "process/child.h"

/* The child has ended. Does nothing if it exited, or logged no call. */
void crash_note(const struct child *child, const char *command, const char *directory);
