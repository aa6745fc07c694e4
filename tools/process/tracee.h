/* SPDX-License-Identifier: MIT */
/* A thread that is stopped under ptrace. */
#pragma once

#include <glib.h>
#include <sys/wait.h>

#include "arch/system-call.h"

#define STOP_SYSCALL (SIGTRAP | 0x80)
#define RESTART_UNLESS_HANDLED 514 /* the kernel's ERESTARTNOHAND */

struct call_stop {
	bool is_entry, is_32_bit;
	bool failed; /* at the exit */
	enum call call; /* at the entry */
	uint64_t arguments[6];
};

/* The threads and processes that it starts are traced too. It need not be stopped for these two. */
bool tracee_seize(pid_t thread);
bool tracee_interrupt(pid_t thread);

/* While this is on, its seccomp filter is passed over. Only root may turn it on. */
bool tracee_suspend_seccomp(pid_t thread, bool is_on);

/* At the stop for an event: the ID of a new thread, the former ID at an exec, or an exit status. */
unsigned long tracee_event_message(pid_t thread);

bool tracee_call_stop(pid_t thread, struct call_stop *stop);

/*
 * For a thread that is about to get a signal. An ignored one wakes only a traced
 * thread, and calls such as epoll_wait() would fail; this restarts them instead.
 */
void tracee_hide_interruption(pid_t thread);

/* Reads a path from its memory, or returns NULL. */
char *tracee_read_path(pid_t thread, uint64_t address);

/* The mask of blocked signals. */
bool tracee_get_mask(pid_t thread, uint64_t *mask);
void tracee_set_mask(pid_t thread, uint64_t mask);

/* For a thread that has stopped to report a new thread or process: the flags of clone(). */
uint64_t tracee_clone_flags(pid_t thread, int memory);

/*
 * Has a thread make system calls, and leaves it as it was, but stopped at the exit
 * of the last. It must not be inside one. A signal that it was about to get is
 * dropped, unless it is `kept_signal`, which is then queued again. Returns whether
 * all the calls gave 0.
 *
 * It may be killed meanwhile; *status then tells of that, and else is left alone.
 */
bool tracee_call(pid_t thread, struct vdso_code vdso_code, const struct injected_call *calls,
		 size_t count, int kept_signal, int *status);

/* The same for madvise(), on `size` bytes at each of the addresses. */
bool tracee_advise(pid_t thread, struct vdso_code vdso_code, const GArray *addresses, uint64_t size,
		   int advice, int *status);

/* For a thread whose exec is returning: makes the same exec the next thing that it does. */
bool tracee_repeat_exec(pid_t thread);
