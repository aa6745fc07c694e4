/* SPDX-License-Identifier: MIT */
/*
 * Cache-directed sort: for misses in the instruction cache and its TLB.
 *
 * Each unit starts as a chain. The two chains that gain most by being joined
 * are joined, until none gain. The gain is in calls that become short, and in
 * hot code that becomes dense enough to stay cached. A gain is worked out again
 * only when its turn comes, so that a join costs no more than its smaller side.
 */
#include <math.h>

#include "base/text.h"
#include "layout/strategy.h"

#define MAX_CHAIN_UNITS 128
#define MAX_NEIGHBOURS 64 /* a unit with more keeps its heaviest: not all can lie beside it */
#define CACHE_ENTRIES 16
#define CACHE_ENTRY_BYTES 2048
#define FREQUENCY_SHARE 0.25
#define GOOD_ENOUGH 0.95 /* of the gain that a pair was queued with */

struct chain {
	GArray *units; /* NULL once it is part of another */
	double bytes, count;
	uint32_t rank; /* the least of its units' by first call */
};

struct node {
	struct chain *chain;
	double offset, size;
	GArray *calls; /* of unit_calls to it and from it */
};

struct pair {
	double gain;
	uint32_t a, b; /* units; once judged, a's chain goes first */
};

struct graph {
	struct node *nodes;
	struct chain *chains;
	GSequence *queue;
	double total_count;
};

static int compare_ends(const void *left, const void *right)
{
	const struct unit_call *a = left, *b = right;

	return a->caller != b->caller ? COMPARE(a->caller, b->caller) :
					COMPARE(a->callee, b->callee);
}

static int compare_counts(const void *a, const void *b)
{
	return COMPARE(((const struct unit_call *)b)->count, ((const struct unit_call *)a)->count);
}

GArray *calls_between_units(const struct workload *workload)
{
	GArray *array = g_array_copy(workload->calls);
	struct unit_call *calls = (struct unit_call *)array->data;
	guint kept = 0;

	g_array_sort(array, compare_ends);
	for (guint i = 0; i < array->len; i++) {
		if (kept && !compare_ends(&calls[kept - 1], &calls[i]))
			calls[kept - 1].count = count_add(calls[kept - 1].count, calls[i].count);
		else if (calls[i].caller != calls[i].callee && calls[i].count)
			calls[kept++] = calls[i];
	}
	g_array_set_size(array, kept);
	g_array_sort(array, compare_counts);
	return array;
}

static double expected_misses(const struct graph *graph, double count, double bytes)
{
	double cached = count / bytes * CACHE_ENTRY_BYTES / graph->total_count;

	return cached >= 1 ? 0 : count * pow(1 - cached, CACHE_ENTRIES);
}

/* A call is taken to leave from the middle of its caller. */
static double nearness(const struct graph *graph, const struct unit_call *call,
		       const struct chain *front)
{
	const struct node *caller = &graph->nodes[call->caller];
	const struct node *callee = &graph->nodes[call->callee];
	double from =
		caller->offset + caller->size / 2 + (caller->chain == front ? 0 : front->bytes);
	double to = callee->offset + (callee->chain == front ? 0 : front->bytes);

	return (double)call->count / sqrt(sqrt(MAX(fabs(from - to), 1)));
}

static void judge(const struct graph *graph, struct pair *pair)
{
	const struct chain *a = graph->nodes[pair->a].chain, *b = graph->nodes[pair->b].chain;
	const struct chain *shorter = a->units->len < b->units->len ? a : b;
	const struct chain *longer = shorter == a ? b : a;
	double forward = 0, backward = 0, saved;

	for (guint i = 0; i < shorter->units->len; i++) {
		const GArray *calls =
			graph->nodes[g_array_index(shorter->units, uint32_t, i)].calls;

		for (guint j = 0; j < calls->len; j++) {
			const struct unit_call *call = &g_array_index(calls, struct unit_call, j);

			if (graph->nodes[call->caller].chain != longer &&
			    graph->nodes[call->callee].chain != longer)
				continue;
			forward += nearness(graph, call, a);
			backward += nearness(graph, call, b);
		}
	}
	saved = expected_misses(graph, a->count, a->bytes) +
		expected_misses(graph, b->count, b->bytes) -
		expected_misses(graph, a->count + b->count, a->bytes + b->bytes);
	pair->gain = (MAX(forward, backward) + FREQUENCY_SHARE * saved) / MIN(a->bytes, b->bytes);
	if (backward > forward)
		*pair = (struct pair){ pair->gain, pair->b, pair->a };
}

static int compare_pairs(const void *left, const void *right, void *unused)
{
	const struct pair *a = left, *b = right;

	(void)unused;
	if (a->gain != b->gain)
		return COMPARE(b->gain, a->gain);
	return a->a != b->a ? COMPARE(a->a, b->a) : COMPARE(a->b, b->b);
}

static void enqueue(struct graph *graph, const struct pair *pair)
{
	if (pair->gain > 0)
		g_sequence_insert_sorted(graph->queue, g_memdup2(pair, sizeof(*pair)),
					 compare_pairs, NULL);
}

static void append_chain(struct graph *graph, struct chain *front, struct chain *back)
{
	for (guint i = 0; i < back->units->len; i++) {
		struct node *node = &graph->nodes[g_array_index(back->units, uint32_t, i)];

		node->chain = front;
		node->offset += front->bytes;
	}
	g_array_append_vals(front->units, back->units->data, back->units->len);
	front->bytes += back->bytes;
	front->count += back->count;
	front->rank = MIN(front->rank, back->rank);
	g_clear_pointer(&back->units, g_array_unref);
}

static void join_chains(struct graph *graph)
{
	while (!g_sequence_is_empty(graph->queue)) {
		GSequenceIter *first = g_sequence_get_begin_iter(graph->queue);
		struct pair pair = *(struct pair *)g_sequence_get(first);
		const struct chain *a = graph->nodes[pair.a].chain, *b = graph->nodes[pair.b].chain;
		double promised = pair.gain;

		g_sequence_remove(first);
		if (a == b || a->units->len + b->units->len > MAX_CHAIN_UNITS)
			continue;
		judge(graph, &pair);
		if (pair.gain >= promised * GOOD_ENOUGH)
			append_chain(graph, graph->nodes[pair.a].chain, graph->nodes[pair.b].chain);
		else
			enqueue(graph, &pair);
	}
}

static void add_nodes(struct graph *graph, const struct workload *workload, const GArray *order)
{
	for (uint32_t rank = 0; rank < order->len; rank++) {
		uint32_t index = g_array_index(order, uint32_t, rank);
		const struct unit *unit = workload_unit(workload, index);
		struct chain *chain = &graph->chains[rank];

		*chain = (struct chain){ g_array_new(false, false, sizeof(uint32_t)),
					 (double)unit_room(unit),
					 (double)MAX(MAX(unit->calls, unit->hits), 1), rank };
		g_array_append_val(chain->units, index);
		graph->nodes[index] =
			(struct node){ chain, 0, chain->bytes,
				       g_array_new(false, false, sizeof(struct unit_call)) };
	}
}

/* A function that is called once but calls others all the time is as hot as they are. */
static void add_calls(struct graph *graph, const struct workload *workload)
{
	g_autoptr(GArray) calls = calls_between_units(workload);
	guint kept = 0;

	for (guint i = 0; i < calls->len; i++) {
		struct unit_call call = g_array_index(calls, struct unit_call, i);
		struct node *caller = &graph->nodes[call.caller];
		struct node *callee = &graph->nodes[call.callee];

		caller->chain->count = MAX(caller->chain->count, (double)call.count);
		if (caller->calls->len == MAX_NEIGHBOURS || callee->calls->len == MAX_NEIGHBOURS)
			continue;
		g_array_append_val(caller->calls, call);
		g_array_append_val(callee->calls, call);
		g_array_index(calls, struct unit_call, kept++) = call;
	}
	for (guint i = 0; i < workload->units->len; i++)
		graph->total_count += graph->chains[i].count;
	for (guint i = 0; i < kept; i++) {
		const struct unit_call *call = &g_array_index(calls, struct unit_call, i);
		struct pair pair = { 0, call->caller, call->callee };

		judge(graph, &pair);
		enqueue(graph, &pair);
	}
}

static int compare_densities(const void *left, const void *right)
{
	const struct chain *a = left, *b = right;
	int order = COMPARE(b->count / b->bytes, a->count / a->bytes);

	return order ? order : COMPARE(a->rank, b->rank);
}

void arrange_by_call_graph(const struct workload *workload, GArray *order)
{
	guint count = order->len;
	g_autofree struct node *nodes = g_new0(struct node, count);
	g_autofree struct chain *chains = g_new0(struct chain, count);
	g_autoptr(GSequence) queue = g_sequence_new(g_free);
	struct graph graph = { nodes, chains, queue, 0 };

	add_nodes(&graph, workload, order);
	add_calls(&graph, workload);
	join_chains(&graph);
	qsort(chains, count, sizeof(*chains), compare_densities);
	g_array_set_size(order, 0);
	for (guint i = 0; i < count; i++) {
		if (chains[i].units)
			g_array_append_vals(order, chains[i].units->data, chains[i].units->len);
		g_clear_pointer(&chains[i].units, g_array_unref);
		g_array_unref(nodes[i].calls);
	}
}
