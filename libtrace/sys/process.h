/* SPDX-License-Identifier: MIT */
/* What the runtime knows about this process, as against the run that it shares with its forks. */
#pragma once

#include "sys/base.h"

#define MAX_LISTED_THREADS 32768

struct thread_entry {
	uintptr_t id; /* 0 if the entry is free */
	int32_t tid;
	bool listed;
};

/* The kernel zeroes this in every new process, however that was made. */
struct process {
	uint32_t own_stack_lock, area_lock;
	uint32_t unloading; /* calls of dlclose in progress */
	uint32_t pid_namespace; /* 0 until it is known */
	uint32_t finishing; /* a futex */
	bool has_exited;
	bool is_original; /* no fork: the loader has run our constructor in this very process */
	uint32_t first_logged_thread;
	uint32_t callbacks_running[16]; /* for each client */
	uint32_t threads_used;
	struct thread_entry threads[MAX_LISTED_THREADS];
} __attribute__((aligned(MAX_PAGE_SIZE)));

extern void *__libc_stack_end; /* where the first thread's stack began */
extern struct process process HIDDEN;

/* The program's own seccomp filters, set or expected. Forks inherit this, as they do those. */
extern uint32_t process_filters HIDDEN;

/* It came through exec, and is known to allow only what the loader has just done. */
extern bool process_has_doubted_filter HIDDEN;

/* How many of process.unloading are this thread's own. */
extern THREAD_LOCAL uint32_t thread_unloading HIDDEN;

/* Whether a system call may be fatal. */
static inline bool process_is_sandboxed(void)
{
	return load(&process_filters) || load(&process_has_doubted_filter);
}

/* Whether we may open, stat, read, write, map, protect and close, as in any start. */
static inline bool process_may_use_files(void)
{
	return !load(&process_filters);
}

/* False while another thread may be taking a module away from under a cached address. */
static inline bool process_addresses_are_stable(void)
{
	return load(&process.unloading) == thread_unloading;
}

/* Private, zeroed memory that costs nothing until it is touched, or NULL. */
void *process_map(size_t size);

/* Makes a one-page mapping larger, and exempt from mlockall. NULL if it stays as it was. */
void *process_grow(void *page, size_t size);

/* pthread_atfork, which itself needs the start files that we lack. */
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
		      void *library);

/* What the kernel does in a fork, for a process that could not ask for that. */
void process_wipe(void);

/* Its inode, or 0. */
uint32_t process_pid_namespace(void);

/* Whether a word can be read there. A sandbox has to take that on trust. */
bool process_can_read(const void *address);

/*
 * Copies the first line of a /proc file that holds the text, or with "^" starts
 * with it. Returns NULL without one. It works before imports_bind().
 */
char *process_find_line(const char *path, const char *text, char *line, size_t size);
