/* SPDX-License-Identifier: MIT */
/* Records a process and its descendants with one-shot traps, as their tracer. */
#pragma once

#include "record/traps/process-tree.h"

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

/* One thread makes all the calls, and must then end; see trace-loop.h. */
struct trapper {
	struct trace_loop loop;
	const struct trap_request *request;
	struct process_tree tree;
	struct module_select *selector;
	bool has_looked; /* for code to trap, and so can tell what it skipped */
	bool has_unknown_action; /* a SIGTRAP handler that we could not read, and must not risk */

	double allowance; /* of repeated traps */
	gint64 allowance_us; /* when it was last topped up */
	uint64_t intervals, skipped_intervals;
};

static inline struct trapper *trapper_of(struct trace_loop *loop)
{
	return (struct trapper *)loop;
}

/* The last two are as in struct process_tree. */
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

/* In attach.c: seizes every thread of a running process, and then arms it. */
bool trapper_attach(struct trapper *trapper, GError **error);

/* In stops.c. */
extern const struct trace_handlers trapper_handlers;
