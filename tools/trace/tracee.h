/* SPDX-License-Identifier: MIT */
/* A thread that is stopped under ptrace. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/wait.h>

#define STOP_SYSCALL (SIGTRAP | 0x80)

/* The system calls that change which code a process has. */
enum call {
	CALL_OTHER,
	CALL_EXEC,
	CALL_EXEC_AT,
	CALL_MAP,
	CALL_UNMAP,
	CALL_EXIT_GROUP,
};

struct call_stop {
	bool is_entry, is_32_bit;
	bool failed; /* at the exit */
	enum call call; /* at the entry */
	uint64_t arguments[6];
};

/* Whether this build can trace the machine's programs at all. */
extern const bool tracee_supported;

bool tracee_call_stop(pid_t thread, struct call_stop *stop);

/*
 * For a thread that is about to get a signal. An ignored one wakes only a traced
 * thread, and calls such as epoll_wait() would fail; this restarts them instead.
 */
void tracee_hide_interruption(pid_t thread);

/* Reads a path from its memory, or returns NULL. */
char *tracee_read_path(pid_t thread, uint64_t address);

/*
 * Has a thread that is at the exit of a system call make madvise() calls for us,
 * one for each page in `pages`, and leaves it as it was. vdso is the address of that.
 * It may be killed meanwhile; *status then is that news, and else is left alone.
 */
bool tracee_advise(pid_t thread, bool is_32_bit, uint64_t vdso, const GArray *pages, int advice,
		   int *status);
