/* SPDX-License-Identifier: MIT */
/* Asking for what is left of a system call that tracing has cut short. */
#pragma once

#include "arch/system-call.h"

struct remainder {
	struct registers
		registers; /* the thread's own, until they are changed to ask for the rest */
	uint64_t top; /* the call's new arguments may lie on its stack, down to here */
	pid_t thread;
	int memory;
};

/* For a thread that has stopped on its way out of a call. Fails for any other. */
bool remainder_init(struct remainder *remainder, pid_t thread, int memory);

/* Returns whether the call has moved some bytes, and could move more. */
bool remainder_of_transfer(struct remainder *remainder);

/* Returns whether it is to be restarted, and has a timeout that is now shorter. */
bool remainder_of_wait(struct remainder *remainder, gint64 waited_us);
