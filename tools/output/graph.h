/* SPDX-License-Identifier: MIT */
/* A profile's call edges, by function. */
#pragma once

#include "profile/profile.h"

/* What to call the source of the calls that have no edge. */
#define GRAPH_OUTSIDE "(not instrumented)"

enum direction { CALLERS, CALLEES, DIRECTIONS };

struct graph {
	const struct profile *profile;
	const struct call_edge **edges[DIRECTIONS]; /* by function, then most calls first */
	uint32_t *starts[DIRECTIONS]; /* of each function's stretch of those */
};

struct graph *graph_new(const struct profile *profile);
void graph_free(struct graph *graph);
typedef struct graph Graph;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/* Functions are given by their index in the profile. */
static inline uint32_t graph_degree(const struct graph *graph, uint32_t function,
				    enum direction direction)
{
	return graph->starts[direction][function + 1] - graph->starts[direction][function];
}

static inline const struct call_edge *graph_edge(const struct graph *graph, uint32_t function,
						 enum direction direction, uint32_t position)
{
	return graph->edges[direction][graph->starts[direction][function] + position];
}

static inline const struct function *graph_function(const struct graph *graph, uint32_t function)
{
	return graph->profile->functions->pdata[function];
}

/* The edge's index in the profile. */
static inline size_t graph_edge_index(const struct graph *graph, const struct call_edge *edge)
{
	return (size_t)(edge - (const struct call_edge *)graph->profile->edges->data);
}

static inline const struct function *edge_end(const struct call_edge *edge,
					      enum direction direction)
{
	return direction == CALLERS ? edge->caller : edge->callee;
}

/* An edge that was not counted was still taken once. */
static inline uint64_t edge_calls(const struct call_edge *edge)
{
	return MAX(count_or_zero(edge->count), 1);
}

/* The calls that no edge accounts for: those from code that is not instrumented. */
uint64_t graph_calls_from_outside(const struct graph *graph, uint32_t function);
