/* SPDX-License-Identifier: MIT */
/* The traced threads, and the processes, address spaces and runs that they share. */
#pragma once

#include "process/resumption.h"
#include "record/traps/late-trap.h"
#include "record/traps/sigtrap.h"

/* The kernel's limit on process IDs. */
#define MAX_PROCESS_ID (1 << 22)

/* One exec'd image, with its threads and forks. */
struct traced_run {
	struct process_tree *tree;
	struct trap_counts *counts;
	GList *spaces; /* one for each process, so a shared one comes more than once */
	gint64 start_us, due_us; /* when it began, and when its interval ends */
};

struct process {
	pid_t id;
	struct traced_run *run;
	struct space *space;
	struct signal_action action;
};

struct thread {
	pid_t id;
	struct process *process; /* NULL while we wait for its parent to tell of it */
	uint64_t mask; /* of its blocked signals, when we last looked */
	unsigned int calls_to_watch;
	bool was_unwatched; /* since it last stopped for a trap */
	bool is_awaited; /* we have asked it to stop */
	bool is_in_vfork;
	bool is_exiting; /* past its last stop, so /proc may show no memory for it */
	struct resumption resumption;
	struct late_trap late_trap;

	/* What its system call does, if it succeeds. */
	bool maps_code, sets_action, needs_privileges;
	struct signal_action new_action;

	/* Its first stop, while it has no process. */
	int held_status;
	gint64 held_until_us;
};

struct process_tree {
	GHashTable *threads; /* by ID */
	GList *runs;
	uint64_t interval_ms;
	GAsyncQueue *ended; /* gets the trap_counts of each run that ends */
	uint8_t *traced_pids; /* by process ID: whether we trace it */
};

void process_tree_init(struct process_tree *tree, uint64_t interval_ms, GAsyncQueue *ended,
		       uint8_t *traced_pids);
void process_tree_clear(struct process_tree *tree);

struct thread *process_tree_find(const struct process_tree *tree, pid_t id);

/* Finds a thread, or adds one with no process. */
struct thread *process_tree_thread(struct process_tree *tree, pid_t id);
void process_tree_remove(struct process_tree *tree, pid_t id);

/* Gives a thread a new process, space and run, in place of any that it had. */
void process_tree_begin_run(struct process_tree *tree, struct thread *thread, pid_t process,
			    bool began_earlier);

/* flags are those of clone(). */
void thread_adopt(struct thread *child, const struct thread *parent, uint64_t flags);

/* Whether it sleeps or has ended, and so is in no clone() and on its way from no trap. */
bool thread_is_at_rest(const struct thread *thread);

/* Asks a thread to stop, and notes that we wait for that. */
void thread_interrupt(struct thread *thread);

/* Returns when the other threads of its process sleep or are stopped. It reads no stop. */
void process_tree_hold_siblings(const struct process_tree *tree, const struct thread *thread);

/* Takes a trap that has done its work out of the run's parents, or each new child would take it. */
void run_share_trap(const struct traced_run *run, const struct space *reached_in, uint64_t address);
