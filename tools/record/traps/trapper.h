/* SPDX-License-Identifier: MIT */
/* Records a process and its descendants with one-shot traps, as their tracer. */
#pragma once

#include <sys/ptrace.h>

#include "record/traps/process-tree.h"

#define TRAPPER_OPTIONS                                                                           \
	(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | \
	 PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_TRACEVFORKDONE)

/* With a thread that is stuck in the kernel, or threads that outrun us. */
#define TRAPPER_TIMEOUT_US (10 * G_USEC_PER_SEC)

/* Traps that were armed again may be taken at this rate. */
#define REPEATED_TRAPS_PER_SECOND 2000

struct trap_request {
	struct selection selection;
	pid_t process;
	bool is_running; /* or else it is held before its exec */
	bool watches_all_calls;
	uint64_t interval_ms;
	gint64 duration_us; /* 0 for no limit */
};

enum trapper_phase { PHASE_ATTACHING, PHASE_RECORDING, PHASE_LEAVING };

/* One thread makes all the calls, and must then end: that lets go of the tracees undisturbed. */
struct trapper {
	const struct trap_request *request;
	struct process_tree tree;
	struct module_select *selector;
	enum trapper_phase phase;
	gint64 end_us, due_us; /* of the recording, and of the next thing to do by the clock */
	bool is_told_to_end;
	bool has_unknown_action; /* a SIGTRAP handler that we could not read, and so must not risk
				  */

	double allowance; /* of repeated traps */
	gint64 allowance_us; /* when it was last topped up */
	uint64_t intervals, skipped_intervals;
};

/* The last two are as for process_tree_init(). */
void trapper_init(struct trapper *trapper, const struct trap_request *request, GAsyncQueue *ended,
		  uint8_t *traced_pids);
void trapper_clear(struct trapper *trapper);

/* Takes hold of the process, and arms it if it is running. */
bool trapper_start(struct trapper *trapper, GError **error);

/* Until the time is up, nothing is left to trace, or a signal asks us to end. */
void trapper_record(struct trapper *trapper);

/* Restores every byte, and waits until no thread can still be on its way from a trap. */
void trapper_leave(struct trapper *trapper);

/* Adds lines on what the recording lacks. */
void trapper_describe(const struct trapper *trapper, GPtrArray *lines);

/* Hears news until every thread that was asked to stop has done so, or the time is up. */
bool trapper_await_stops(struct trapper *trapper);

/* In attach.c: seizes every thread of a running process, and then arms it. */
bool trapper_attach(struct trapper *trapper, GError **error);

/* In stops.c: deals with what waitpid() said of a thread, and lets it go on. */
void trapper_on_news(struct trapper *trapper, pid_t id, int status);
