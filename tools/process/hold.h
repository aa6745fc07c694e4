/* SPDX-License-Identifier: MIT */
/* Stopping every thread of a process for a moment, so that it cannot tell, to change its code. */
#pragma once

#include "process/injection.h"
#include "process/process-info.h"
#include "process/trace-loop.h"

struct hold {
	struct trace_loop loop;
	pid_t process;
	GArray *threads; /* as pid_t: those of the process that are stopped; at least one */
	pid_t thread; /* the first of them */
	int memory;
	struct memory_map map;

	bool awaits_exec;
	struct vdso_code code; /* the way back; see way-back.h */
	bool may_erase_code;
};

struct hold_job {
	pid_t process;
	/* If there is this, the process has one thread, and is held only after its next exec. */
	void (*before_exec)(void *data);
	bool (*action)(struct hold *hold, void *data, GError **error);
	void *data;
};

/* Holds the process, acts, and lets it go. SIGCHLD must be blocked in every thread of ours. */
bool hold_process(const struct hold_job *job, GError **error);

/* Has one of the threads make system calls, until injection_end(). */
bool hold_begin_injection(struct hold *hold, struct injection *injection, GError **error);

/* Where the threads' signal handlers are to return to, as uint64_t. */
GArray *hold_find_interrupted(const struct hold *hold);
