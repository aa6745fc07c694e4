/* SPDX-License-Identifier: MIT */
/* Having a thread that is stopped under ptrace make system calls for us. */
#pragma once

#include "process/tracee.h"

#define INJECTION_STACK_BYTES 512

struct injection {
	pid_t thread;
	struct vdso_code code;
	int status; /* from wait, if it is killed meanwhile; else -1 */
	int kept_signal; /* the kernel queues one again if it finds it blocked */

	struct registers own, lent;
	uint64_t mask;
	bool was_stopped; /* by a signal, which is owed to it */
	bool is_gone;

	/* These are for injection_secure(). */
	int memory;
	uint64_t top, section_place, section;
	uint8_t stack[INJECTION_STACK_BYTES];
};

/* It must not be inside a call. A signal that it was about to get is dropped, unless it is kept. */
bool injection_begin(struct injection *injection, pid_t thread, struct vdso_code code);

/* From here on, the thread survives our being killed. `way_back` is where that code lies. */
bool injection_secure(struct injection *injection, int memory, uint64_t way_back);

/* For one that is secure: puts a few bytes where a call can read them. Returns 0 if it cannot. */
uint64_t injection_put(struct injection *injection, const void *bytes, size_t size);

/* A failure is a negative errno, and so is never an address. */
int64_t injection_call(struct injection *injection, const struct injected_call *call);

/* Leaves the thread as it was, but stopped at the exit of the last call. */
void injection_end(struct injection *injection);

/*
 * All of that, for calls that give 0 if they succeed. Returns whether they did.
 * *status is set only if the thread is killed meanwhile.
 */
bool tracee_call(pid_t thread, struct vdso_code vdso_code, const struct injected_call *calls,
		 size_t count, int kept_signal, int *status);

/* The same for madvise(), on `size` bytes at each of the addresses. */
bool tracee_advise(pid_t thread, struct vdso_code vdso_code, const GArray *addresses, uint64_t size,
		   int advice, int *status);
