/* SPDX-License-Identifier: MIT */
/*
 * Telling a new call from one that meets its trap twice.
 *
 * A trap may be armed again before the thread that reached it has had a turn. The
 * thread has surely gone on if it has made a system call, or if a register has
 * changed. A loop that does neither shows only in its CPU time.
 */
#pragma once

#include <glib.h>

#include "arch/registers.h"

/* A thread's last trap, if that came near the end of an interval. Zeroed at each system call. */
struct late_trap {
	struct registers registers;
	uint64_t cpu_ns; /* of the thread, when it first stopped with these registers */
};

/* At each trap. due_us is when the interval ends. Returns whether the call has been counted. */
bool late_trap_note(struct late_trap *last, pid_t thread, const struct registers *registers,
		    gint64 due_us);

/* If so, the thread must stop at its next system call. */
static inline bool late_trap_may_recur(const struct late_trap *last)
{
	return registers_instruction(&last->registers);
}
