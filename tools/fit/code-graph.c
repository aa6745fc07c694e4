/* SPDX-License-Identifier: MIT */
#include "fit/code-graph.h"

#include "base/bitset.h"
#include "base/text.h"

static int compare_sources(const void *a, const void *b)
{
	return COMPARE(((const struct reference *)a)->from, ((const struct reference *)b)->from);
}

struct linking {
	GArray *targets;
	uint32_t *last_source; /* by node: the last that led to it, plus 1 */
};

static void add_target(struct linking *linking, uint32_t from, uint32_t to)
{
	if (linking->last_source[to] != from + 1)
		g_array_append_val(linking->targets, to);
	linking->last_source[to] = from + 1;
}

static void add_targets(struct code_graph *graph, const struct release *release)
{
	g_autoptr(GArray) references = g_array_copy(release->references);
	g_autofree uint32_t *last_source = g_new0(uint32_t, graph->node_count + 1);
	struct linking linking = { g_array_new(false, false, sizeof(uint32_t)), last_source };
	guint next = 0;

	g_array_sort(references, compare_sources);
	graph->first_target = g_new0(uint32_t, graph->node_count + 1);
	for (uint32_t node = 0; node < graph->node_count; node++) {
		const struct release_function *function =
			node < graph->function_count ? release_function(release, node) : NULL;

		for (uint32_t i = 0; function && i < function->call_count; i++)
			add_target(&linking, node, release_call(release, function, i)->target);
		for (; next < references->len &&
		       g_array_index(references, struct reference, next).from == node;
		     next++)
			add_target(&linking, node,
				   g_array_index(references, struct reference, next).to);
		graph->first_target[node + 1] = linking.targets->len;
	}
	graph->targets = (uint32_t *)g_array_free(linking.targets, false);
}

/* .eh_frame keeps the order of the inputs, so a binary that is ordered already gives the same. */
static uint32_t *find_link_order(const struct release *release)
{
	g_autofree uint64_t *listed = bitset_new(release->functions->len);
	uint32_t *order = g_new(uint32_t, release->functions->len + 1), count = 0;

	for (guint i = 0; i < release->frames->len + release->functions->len; i++) {
		uint32_t function =
			i < release->frames->len ?
				release_function_at(release, g_array_index(release->frames,
									   struct frame_entry, i)
								     .address) :
				i - release->frames->len;

		if (function == NONE || bitset_has(listed, function))
			continue;
		bitset_add(listed, function);
		order[count++] = function;
	}
	return order;
}

static bool is_worth_moving(const struct release_function *function)
{
	return !function->shares_section && !function->is_assembly && !function->is_startup_code &&
	       !symbol_is_cold_part(function->symbol);
}

void code_graph_of_release(struct code_graph *graph, const struct release *release)
{
	const uint32_t count = release->functions->len;

	*graph = (struct code_graph){ .function_count = count,
				      .node_count = count + release->table_count,
				      .link_order = find_link_order(release),
				      .rooms = g_new(uint32_t, count + 1),
				      .movable = bitset_new(count) };
	add_targets(graph, release);
	for (uint32_t i = 0; i < count; i++) {
		const struct release_function *function = release_function(release, i);

		graph->rooms[i] =
			(uint32_t)MIN(round_up(function->size, USUAL_ALIGNMENT), INT32_MAX);
		if (is_worth_moving(function))
			bitset_add(graph->movable, i);
	}
}
