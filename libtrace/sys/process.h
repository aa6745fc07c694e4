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
	uint32_t own_stack_lock;
	uint32_t unloading; /* calls of dlclose in progress */
	uint32_t pid_namespace; /* 0 until it is known */
	bool finishing, has_exited;
	uint32_t first_logged_thread;
	uint32_t callbacks_running[16]; /* for each client */
	uint32_t threads_used;
	struct thread_entry threads[MAX_LISTED_THREADS];
} __attribute__((aligned(MAX_PAGE_SIZE)));

extern struct process process HIDDEN;

/* Above 0, any system call may be fatal. Forks inherit it, as they do the filter. */
extern uint32_t process_filters HIDDEN;

/* How many of process.unloading are this thread's own. */
extern THREAD_LOCAL uint32_t thread_unloading HIDDEN;

static inline bool process_is_sandboxed(void)
{
	return load(&process_filters) != 0;
}

/* False while another thread may be taking a module away from under a cached address. */
static inline bool process_addresses_are_stable(void)
{
	return load(&process.unloading) == thread_unloading;
}

/* Private, zeroed memory that costs nothing until it is touched. NULL in a sandbox. */
void *process_map(size_t size);

/* Whether a word can be read there. A sandbox has to take that on trust. */
bool process_can_read(const void *address);

/* Copies the first line of a /proc file that holds the text. Returns NULL without one. */
char *process_find_line(const char *path, const char *text, char *line, size_t size);

/* How many seccomp filters the kernel reports for this thread or its parent, or -ENOENT. */
int process_count_filters(bool of_parent);
