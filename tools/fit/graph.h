/* SPDX-License-Identifier: MIT */
/* The recorded call graph, laid over the release's code. */
#pragma once

#include "fit/model.h"

struct fit_edge {
	uint32_t caller, callee; /* recorded functions */
	uint64_t count;
	uint32_t site_count; /* the instructions, in code that ran, which may have made it */
	bool explained; /* the release has this call, direct or inlined */
	bool explained_hot; /* and not only in a cold part */
};

/* A scope, or a release function without one. */
struct frame {
	uint32_t caller; /* the innermost node at it that the profile knows, or NONE */
	struct fit_edge *edge; /* the call that it is the inlined body of, or NULL */
	uint32_t function; /* where it starts, or NONE */
	uint32_t next_inlined; /* the release function's next scope that has an edge, or NONE */
	bool reached; /* each call that was inlined on the way to it was recorded */
};

struct fit_graph {
	const struct fit *fit;
	GArray *edges; /* by callee */
	uint32_t *first_edge; /* by callee */
	GHashTable *edges_by_nodes;
	struct frame *frames; /* by scope */
	uint32_t *first_inlined; /* by release function */
	bool *has_function; /* by recorded function */
	bool *loose; /* by recorded function: it has unexplained calls, so indirect ones */
};

void fit_graph_init(struct fit_graph *graph, const struct fit *fit);
void fit_graph_clear(struct fit_graph *graph);

static inline struct fit_edge *fit_graph_edge(const struct fit_graph *graph, size_t index)
{
	return &g_array_index(graph->edges, struct fit_edge, index);
}

/* The frame in which a release function makes a call. */
struct frame fit_graph_site(const struct fit_graph *graph, uint32_t function,
			    const struct direct_call *call);

/* The recorded call from a node to one of a release function's recorded functions, or NULL. */
struct fit_edge *fit_graph_call(const struct fit_graph *graph, uint32_t caller, uint32_t function);

/* Whether a release function is, or is a part or copy of, the node. */
bool fit_graph_is(const struct fit_graph *graph, uint32_t function, uint32_t node);
