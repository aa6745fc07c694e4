/* SPDX-License-Identifier: MIT */
#include "record/traps/late-trap.h"

#include "process/process-info.h"

#define LATE_US 100000

/* A busy virtual machine can charge a thread several milliseconds for no instruction at all. */
#define MOST_NS_TO_RESUME 50000000

bool late_trap_note(struct late_trap *last, pid_t thread, const struct registers *registers,
		    gint64 due_us)
{
	bool is_there = registers_equal(&last->registers, registers);
	bool is_same_call = is_there && last->cpu_ns &&
			    thread_cpu_ns(thread) - last->cpu_ns < MOST_NS_TO_RESUME;

	if (due_us - g_get_monotonic_time() >= LATE_US)
		*last = (struct late_trap){ 0 };
	else if (!is_there)
		*last = (struct late_trap){ *registers, thread_cpu_ns(thread) };
	return is_same_call;
}
