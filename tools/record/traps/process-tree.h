/* SPDX-License-Identifier: MIT */
/* The processes, address spaces and runs that the traced threads share. */
#pragma once

#include "process/trace-loop.h"
#include "record/release/recorder.h"
#include "record/traps/late-trap.h"
#include "record/traps/sigtrap.h"

/* One exec'd image, with its threads and forks. */
struct traced_run {
	struct process_tree *tree;
	struct run_counts *counts;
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
	struct traced_thread traced;
	struct process *process; /* NULL while we wait for its parent to tell of it */
	uint64_t mask; /* of its blocked signals, when we last looked */
	unsigned int calls_to_watch;
	struct late_trap late_trap;

	/* What its system call does, if it succeeds. */
	bool maps_code, sets_action;
	struct signal_action new_action;
};

static inline struct thread *thread_of(const struct traced_thread *traced)
{
	return (struct thread *)traced;
}

struct process_tree {
	GList *runs;
	uint64_t interval_ms;
	GAsyncQueue *ended; /* gets the run_counts of each run that ends */
	uint8_t *traced_pids; /* by process ID: whether we trace it */
};

/* Gives a thread a new process, space and run, in place of any that it had. */
void process_tree_begin_run(struct process_tree *tree, struct thread *thread, pid_t process,
			    bool began_earlier);

/* flags are those of clone(). */
void thread_adopt(struct thread *child, const struct thread *parent, uint64_t flags);

/* Takes it from its process. A run ends with its last thread. */
void thread_clear(struct traced_thread *traced);

/* Returns when the other threads of its process sleep or are stopped. It reads no stop. */
void thread_hold_siblings(const struct thread *thread, const struct trace_loop *loop);

/* Takes a trap that has done its work out of the run's parents, or each new child would take it. */
void run_share_trap(const struct traced_run *run, const struct space *reached_in, uint64_t address);
