/* SPDX-License-Identifier: MIT */
#include "output/graph.h"

#include <stdlib.h>

#include "base/text.h"

static int compare_edges(const void *left, const void *right, void *data)
{
	const struct call_edge *a = *(const struct call_edge *const *)left;
	const struct call_edge *b = *(const struct call_edge *const *)right;
	enum direction owner = *(enum direction *)data;
	int order = COMPARE(edge_end(a, owner)->index, edge_end(b, owner)->index);

	if (!order)
		order = COMPARE(edge_calls(b), edge_calls(a));
	return order ? order : COMPARE(a, b);
}

static void index_edges(struct graph *graph, enum direction direction)
{
	const struct profile *profile = graph->profile;
	enum direction owner = direction == CALLERS ? CALLEES : CALLERS;
	const struct call_edge **edges = g_new(const struct call_edge *, profile->edges->len + 1);
	uint32_t *starts = g_new0(uint32_t, profile->functions->len + 1);

	for (guint i = 0; i < profile->edges->len; i++) {
		edges[i] = &g_array_index(profile->edges, struct call_edge, i);
		starts[edge_end(edges[i], owner)->index + 1]++;
	}
	for (guint i = 0; i < profile->functions->len; i++)
		starts[i + 1] += starts[i];
	qsort_r(edges, profile->edges->len, sizeof(*edges), compare_edges, &owner);
	graph->edges[direction] = edges;
	graph->starts[direction] = starts;
}

struct graph *graph_new(const struct profile *profile)
{
	struct graph *graph = g_new(struct graph, 1);

	graph->profile = profile;
	index_edges(graph, CALLERS);
	index_edges(graph, CALLEES);
	return graph;
}

void graph_free(struct graph *graph)
{
	if (!graph)
		return;
	for (int direction = 0; direction < DIRECTIONS; direction++) {
		g_free(graph->edges[direction]);
		g_free(graph->starts[direction]);
	}
	g_free(graph);
}

uint64_t graph_calls_from_outside(const struct graph *graph, uint32_t function)
{
	uint64_t calls = count_or_zero(graph_function(graph, function)->calls);

	for (uint32_t i = 0; i < graph_degree(graph, function, CALLERS); i++)
		calls -= MIN(calls, edge_calls(graph_edge(graph, function, CALLERS, i)));
	return calls;
}
