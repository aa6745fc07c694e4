/* SPDX-License-Identifier: MIT */
/* A thread that is stopped under ptrace. */
#pragma once

#include <glib.h>
#include <sys/wait.h>

#include "arch/system-call.h"

#define STOP_SYSCALL (SIGTRAP | 0x80)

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

/* Gives it these registers, changed so that the call is the next thing that it does. */
bool tracee_set_call(pid_t thread, struct registers registers, struct vdso_code vdso_code,
		     const struct injected_call *call);

/* For a thread whose exec is returning: makes the same exec the next thing that it does. */
bool tracee_repeat_exec(pid_t thread);
