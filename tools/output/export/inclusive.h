/* SPDX-License-Identifier: MIT */
/* What each function and each edge cost, with all that they led to, estimated from call counts. */
#pragma once

#include "output/graph.h"

#define INCLUSIVE_ROUGH "many calls are in cycles, so inclusive figures may be far off"

/*
 * A function's figure equals its own cost plus its outgoing edges', and also its incoming
 * edges' plus `from_outside`. Readers use one sum or the other.
 */
struct inclusive {
	uint64_t *of_function, *from_outside; /* by the function's index */
	uint64_t *of_edge; /* by graph_edge_index(); 0 for an edge that closes a cycle */
	uint64_t total;
	bool is_rough; /* much of it was shared out by a small part of some function's calls */
};

/* `own` has each function's own cost. With NULL, that is its number of calls. */
struct inclusive *inclusive_estimate(const struct graph *graph, const uint64_t *own);
void inclusive_free(struct inclusive *inclusive);
typedef struct inclusive Inclusive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inclusive, inclusive_free)
