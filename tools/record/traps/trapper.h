/* SPDX-License-Identifier: MIT */
/* Records a process and its descendants with one-shot traps, as their tracer. */
#pragma once

#include "record/traps/process-tree.h"

/* Traps that were armed again may be taken at this rate. */
#define REPEATED_TRAPS_PER_SECOND 2000

/* One thread makes all the calls, and must then end; see trace-loop.h. */
struct trapper {
	struct trace_loop loop;
	const struct watch_request *request;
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

extern const struct release_recorder trap_recorder;

/* In attach.c: seizes every thread of a running process, and then arms it. */
bool trapper_attach(struct trapper *trapper, GError **error);

/* In stops.c. */
extern const struct trace_handlers trapper_handlers;
