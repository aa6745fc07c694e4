/* SPDX-License-Identifier: MIT */
/*
 * Follows a process and its descendants under ptrace, so that they cannot tell.
 *
 * The loop waits for stops and lets each thread go on. It passes signals and job
 * control through, resumes the calls that tracing cuts short, and lets privileged
 * programs go. What is done at a stop besides is up to its user's handlers.
 *
 * One thread makes all the calls, with the signals of child_block_signals() blocked,
 * and must then end: that lets go of the tracees undisturbed.
 */
#pragma once

#include "process/child.h"
#include "process/resumption.h"

/* For a thread that is stuck in the kernel, or threads that outrun us. */
#define TRACE_TIMEOUT_US (10 * G_USEC_PER_SEC)

/* The first member of the user's own struct for a thread, which begins as zeros. */
struct traced_thread {
	pid_t id;
	bool is_awaited; /* we have asked it to stop */
	bool is_in_vfork;
	bool is_exiting; /* past its last stop, so /proc may show no memory for it */
	bool needs_privileges; /* for its new program, so it is let go when its exec returns */
	bool was_unwatched; /* it may have made calls unseen, since a handler last cleared this */
	struct resumption resumption;

	/* A new thread is held at its first stop until its parent tells of it. */
	bool awaits_parent;
	int held_status;
	gint64 held_until_us;
};

/* A thread that has stopped, and how it is to go on. Handlers may change all from `status` on. */
struct stop {
	struct trace_loop *loop;
	struct traced_thread *thread;
	int status; /* from wait; replaced if the thread is killed while it makes a call for us */
	int signal; /* to give it */
	bool is_in_group_stop, is_let_go;
	bool is_kept; /* stopped, until the user lets it go */
	bool must_take_signal; /* before any other thread goes on */
};

struct trace_handlers {
	size_t thread_size;

	/* Whether it is to stop at its next system call. It may do so anyway. */
	bool (*is_watched)(const struct stop *stop);
	void (*on_call)(struct stop *stop, const struct call_stop *call);
	void (*on_exec)(struct stop *stop);

	/* The rest may be NULL. */

	void (*on_exit)(struct stop *stop);
	/* Comes before any stop of the child. Without it, no new thread is held. */
	void (*on_clone)(struct stop *stop, struct traced_thread *child, uint64_t flags);
	/* A held thread is about to be let go, since its parent was killed as it forked. */
	void (*on_orphan)(pid_t thread);
	/* The first stop of a new thread, one that we asked for, or either end of a group stop. */
	void (*on_pause)(struct stop *stop);
	/* Without it, SIGTRAP is a signal like any other. */
	void (*on_sigtrap)(struct stop *stop);
	/* Its memory, if the user keeps that open: a process can close it to later attempts. */
	int (*memory_of)(const struct traced_thread *thread);
	void (*clear_thread)(struct traced_thread *thread);
};

enum trace_phase { PHASE_ATTACHING, PHASE_FOLLOWING, PHASE_LEAVING };

/* The first member of the user's own struct. */
struct trace_loop {
	const struct trace_handlers *handlers;
	struct child *command;
	GHashTable *threads; /* by ID */
	enum trace_phase phase;
	gint64 due_us; /* of the next thing to do by the clock */
	bool is_brief; /* it waits only a moment for a stop, and leaves SIGTERM to others */
	bool is_done;
};

/*
 * With a `command`, signals to us are passed on to it, and the loop runs until it
 * ends, and sets its status. Without, until SIGTERM comes or nothing is left to trace.
 */
void trace_loop_init(struct trace_loop *loop, const struct trace_handlers *handlers,
		     struct child *command);
void trace_loop_clear(struct trace_loop *loop);

/* Begins to trace one thread, without stopping it. Returns NULL and sets errno if it cannot. */
struct traced_thread *trace_loop_seize(struct trace_loop *loop, pid_t id);

/* Returns when it is to be called next. */
typedef gint64 trace_timer(struct trace_loop *loop, gint64 now_us);

/* `duration_us` is 0 for no limit, and `timer` may be NULL. */
void trace_loop_run(struct trace_loop *loop, gint64 duration_us, trace_timer *timer);

/* Handles stops until every thread that was asked for one has made it. Fails at the timeout. */
bool trace_loop_await_stops(struct trace_loop *loop);

/* Waits until no thread is in a resumed call or on its way from a trap. */
void trace_loop_leave(struct trace_loop *loop);

/* Whether it sleeps or has ended, and so is in no clone() and on its way from no trap. */
bool traced_thread_is_at_rest(const struct traced_thread *thread);

/* Asks a thread to stop, and notes that we wait for that. */
void traced_thread_interrupt(struct traced_thread *thread);
