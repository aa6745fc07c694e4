/* SPDX-License-Identifier: MIT */
/*
 * Counts do not tell which call was the dear one, so a function's cost is shared among its callers
 * by their numbers of calls, as in gprof. That needs callers to come before callees, which a cycle
 * forbids. gprof makes each cycle one node, but most of an interpreter is one cycle. Here its
 * members are lined up instead: next is the one that has the largest part of its calls from
 * functions that are already in line. An edge that then points backwards is recursion. It carries
 * no cost, since the outer call has that already.
 */
#include "output/export/inclusive.h"

#include "base/text.h"

#define ROUGH_SHARE 0.1

struct node {
	uint32_t index;
	uint32_t place; /* in the line, from 1 */
	uint32_t callees_seen;
	bool is_seen, has_component;
	double calls, calls_from_line; /* neither has its calls to itself */
};

static uint32_t pop(GArray *stack)
{
	uint32_t top = g_array_index(stack, uint32_t, stack->len - 1);

	g_array_set_size(stack, stack->len - 1);
	return top;
}

/* Depth first, on a stack of our own: a chain of calls can be as long as the profile. */
static void visit(const struct graph *graph, struct node *nodes, uint32_t root, GArray *finished)
{
	g_autoptr(GArray) path = g_array_new(false, false, sizeof(uint32_t));

	nodes[root].is_seen = true;
	g_array_append_val(path, root);
	while (path->len) {
		uint32_t at = pop(path), next;

		if (nodes[at].callees_seen == graph_degree(graph, at, CALLEES)) {
			g_array_append_val(finished, at);
			continue;
		}
		next = graph_edge(graph, at, CALLEES, nodes[at].callees_seen++)->callee->index;
		g_array_append_val(path, at);
		if (!nodes[next].is_seen)
			g_array_append_val(path, next);
		nodes[next].is_seen = true;
	}
}

static void claim_callers(const struct graph *graph, struct node *nodes, uint32_t root,
			  GArray *line)
{
	g_autoptr(GArray) stack = g_array_new(false, false, sizeof(uint32_t));

	nodes[root].has_component = true;
	g_array_append_val(stack, root);
	while (stack->len) {
		uint32_t at = pop(stack);

		g_array_append_val(line, at);
		for (uint32_t i = 0; i < graph_degree(graph, at, CALLERS); i++) {
			uint32_t caller = graph_edge(graph, at, CALLERS, i)->caller->index;

			if (nodes[caller].has_component)
				continue;
			nodes[caller].has_component = true;
			g_array_append_val(stack, caller);
		}
	}
}

static int compare_nodes(const void *left, const void *right)
{
	const struct node *a = left, *b = right;
	int order = COMPARE(b->calls_from_line / MAX(b->calls, 1),
			    a->calls_from_line / MAX(a->calls, 1));

	return order ? order : COMPARE(a->index, b->index);
}

static void count_calls(const struct graph *graph, struct node *node)
{
	node->calls = node->calls_from_line = (double)graph_calls_from_outside(graph, node->index);
	for (uint32_t i = 0; i < graph_degree(graph, node->index, CALLERS); i++) {
		const struct call_edge *edge = graph_edge(graph, node->index, CALLERS, i);

		if (edge->caller != edge->callee)
			node->calls += (double)edge_calls(edge);
	}
}

/* Rearranges the end of the line, which is one cycle, or one function that is in none. */
static void order_component(const struct graph *graph, struct node *nodes, GArray *line,
			    guint start)
{
	g_autoptr(GTree) waiting = g_tree_new(compare_nodes);

	for (guint i = start; i < line->len; i++)
		g_tree_insert(waiting, &nodes[g_array_index(line, uint32_t, i)], NULL);
	for (guint place = start; place < line->len; place++) {
		struct node *next = g_tree_node_key(g_tree_node_first(waiting));

		g_tree_remove(waiting, next);
		g_array_index(line, uint32_t, place) = next->index;
		next->place = place + 1;
		for (uint32_t i = 0; i < graph_degree(graph, next->index, CALLEES); i++) {
			const struct call_edge *edge = graph_edge(graph, next->index, CALLEES, i);
			struct node *callee = &nodes[edge->callee->index];
			bool was_waiting = g_tree_remove(waiting, callee);

			if (!callee->place)
				callee->calls_from_line += (double)edge_calls(edge);
			if (was_waiting)
				g_tree_insert(waiting, callee, NULL);
		}
	}
}

/* Kosaraju's algorithm finds the strongly connected components, with callers first. */
static GArray *line_up(const struct graph *graph, struct node *nodes, uint32_t count)
{
	g_autoptr(GArray) finished = g_array_new(false, false, sizeof(uint32_t));
	GArray *line = g_array_new(false, false, sizeof(uint32_t));

	for (uint32_t i = 0; i < count; i++) {
		nodes[i].index = i;
		count_calls(graph, &nodes[i]);
		if (!nodes[i].is_seen)
			visit(graph, nodes, i, finished);
	}
	while (finished->len) {
		uint32_t root = pop(finished);
		guint start = line->len;

		if (nodes[root].has_component)
			continue;
		claim_callers(graph, nodes, root, line);
		order_component(graph, nodes, line, start);
	}
	return line;
}

/* Each share is taken of what is left, so that rounding loses nothing. */
static void share_out(const struct graph *graph, const struct node *nodes, uint32_t function,
		      struct inclusive *inclusive)
{
	uint64_t cost = inclusive->of_function[function];
	double calls = nodes[function].calls_from_line;
	double recursive = 1 - MAX(calls, 1) / MAX(nodes[function].calls, 1);

	inclusive->is_rough |= (double)cost * recursive > ROUGH_SHARE * (double)inclusive->total;
	for (uint32_t i = graph_degree(graph, function, CALLERS); i--;) {
		const struct call_edge *edge = graph_edge(graph, function, CALLERS, i);
		uint64_t *callers = &inclusive->of_function[edge->caller->index];
		double own_calls = (double)edge_calls(edge), exact;
		uint64_t share;

		if (nodes[edge->caller->index].place >= nodes[function].place)
			continue;
		exact = (double)cost * own_calls / MAX(calls, own_calls) + 0.5;
		share = exact < (double)cost ? (uint64_t)exact : cost;
		inclusive->of_edge[graph_edge_index(graph, edge)] = share;
		*callers = count_add(*callers, share);
		cost -= share;
		calls -= own_calls;
	}
	inclusive->from_outside[function] = cost;
}

struct inclusive *inclusive_estimate(const struct graph *graph, const uint64_t *own)
{
	uint32_t count = graph->profile->functions->len;
	g_autofree struct node *nodes = g_new0(struct node, count);
	g_autoptr(GArray) line = line_up(graph, nodes, count);
	struct inclusive *inclusive = g_new(struct inclusive, 1);

	*inclusive = (struct inclusive){ g_new(uint64_t, count), g_new(uint64_t, count),
					 g_new0(uint64_t, graph->profile->edges->len), 0, false };
	for (uint32_t i = 0; i < count; i++) {
		inclusive->of_function[i] =
			count_or_zero(own ? own[i] : graph_function(graph, i)->calls);
		inclusive->total = count_add(inclusive->total, inclusive->of_function[i]);
	}
	for (uint32_t place = count; place--;)
		share_out(graph, nodes, g_array_index(line, uint32_t, place), inclusive);
	return inclusive;
}

void inclusive_free(struct inclusive *inclusive)
{
	if (!inclusive)
		return;
	g_free(inclusive->of_function);
	g_free(inclusive->from_outside);
	g_free(inclusive->of_edge);
	g_free(inclusive);
}
