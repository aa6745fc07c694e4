/* SPDX-License-Identifier: MIT */
#include "fit/graph.h"

#include "base/text.h"
#include "record-format.h"

struct node_pair {
	uint32_t caller, callee;
	struct fit_edge *edge;
};

static guint pair_hash(const void *pointer)
{
	const struct node_pair *pair = pointer;

	return (guint)(record_mix(0, (uint64_t)pair->caller << 32 | pair->callee) >> 32);
}

static gboolean pair_equal(const void *left, const void *right)
{
	const struct node_pair *a = left, *b = right;

	return a->caller == b->caller && a->callee == b->callee;
}

static struct fit_edge *find_edge(const struct fit_graph *graph, uint32_t caller, uint32_t callee)
{
	const struct node_pair *pair = g_hash_table_lookup(
		graph->edges_by_nodes, &(struct node_pair){ caller, callee, NULL });

	return pair ? pair->edge : NULL;
}

/* Of the edges to one line, one whose callee may have been folded away is kept. */
static void index_edge(struct fit_graph *graph, struct fit_edge *edge)
{
	const struct fit *fit = graph->fit;
	const uint32_t callers[] = {
		edge->caller,
		fit_line_node(fit, recorded_at(&fit->recorded_functions, edge->caller)->line_mate)
	};
	const uint32_t callees[] = {
		edge->callee,
		fit_line_node(fit, recorded_at(&fit->recorded_functions, edge->callee)->line_mate)
	};

	for (size_t i = 0; i < 4; i++) {
		struct node_pair pair = { callers[i / 2], callees[i % 2], edge };

		if (pair.caller != NONE && pair.callee != NONE &&
		    (!graph->has_function[edge->callee] ||
		     !g_hash_table_contains(graph->edges_by_nodes, &pair)))
			g_hash_table_add(graph->edges_by_nodes, g_memdup2(&pair, sizeof(pair)));
	}
}

static int compare_edges(const void *left, const void *right)
{
	const struct fit_edge *a = left, *b = right;

	return a->callee != b->callee ? COMPARE(a->callee, b->callee) :
					COMPARE(a->caller, b->caller);
}

static void add_edges(struct fit_graph *graph)
{
	const struct fit *fit = graph->fit;
	guint kept = 0;

	for (guint i = 0; i < fit->profile->edges->len; i++) {
		const struct call_edge *call =
			&g_array_index(fit->profile->edges, struct call_edge, i);
		struct fit_edge edge = {
			.caller = fit->recorded_functions.of_function[call->caller->index],
			.callee = fit->recorded_functions.of_function[call->callee->index],
			.count = MAX(count_or_zero(call->count), 1)
		};

		if (edge.caller != NONE && edge.callee != NONE)
			g_array_append_val(graph->edges, edge);
	}
	g_array_sort(graph->edges, compare_edges);
	for (guint i = 0; i < graph->edges->len; i++) {
		struct fit_edge *edge = fit_graph_edge(graph, i);

		if (kept && !compare_edges(fit_graph_edge(graph, kept - 1), edge)) {
			fit_graph_edge(graph, kept - 1)->count =
				count_add(fit_graph_edge(graph, kept - 1)->count, edge->count);
			continue;
		}
		graph->first_edge[edge->callee + 1]++;
		*fit_graph_edge(graph, kept) = *edge;
		index_edge(graph, fit_graph_edge(graph, kept++));
	}
	g_array_set_size(graph->edges, kept);
	for (guint i = 0; i < fit->recorded_functions.all->len; i++)
		graph->first_edge[i + 1] += graph->first_edge[i];
}

static uint32_t node_of_function(const struct fit *fit, uint32_t function)
{
	const struct fitted_function *fitted = &fit->functions[function];

	return fitted->match_count ? fit_recorded(fit, fitted, 0) :
				     fit_line_node(fit, fitted->line_mate);
}

bool fit_graph_is(const struct fit_graph *graph, uint32_t function, uint32_t node)
{
	const struct fit *fit = graph->fit;
	const struct fitted_function *fitted = &fit->functions[function];

	for (uint32_t i = 0; i < fitted->match_count; i++) {
		uint32_t recorded = fit_recorded(fit, fitted, i);

		if (node == recorded ||
		    (node != NONE &&
		     node == fit_line_node(
				     fit,
				     recorded_at(&fit->recorded_functions, recorded)->line_mate)))
			return true;
	}
	return node != NONE && node == node_of_function(fit, function);
}

struct fit_edge *fit_graph_call(const struct fit_graph *graph, uint32_t caller, uint32_t function)
{
	const struct fitted_function *fitted = &graph->fit->functions[function];
	struct fit_edge *edge = NULL;

	if (!fitted->match_count && fitted->line_mate != NONE) {
		edge = find_edge(graph, caller, fit_line_node(graph->fit, fitted->line_mate));
		return edge && !graph->has_function[edge->callee] ? edge : NULL;
	}
	for (uint32_t i = 0; !edge && i < fitted->match_count; i++)
		edge = find_edge(graph, caller, fit_recorded(graph->fit, fitted, i));
	return edge;
}

struct frame fit_graph_site(const struct fit_graph *graph, uint32_t function,
			    const struct direct_call *call)
{
	if (call->scope && call->scope->parent)
		return graph->frames[call->scope->number];
	return (struct frame){ node_of_function(graph->fit, function), NULL, function, NONE, true };
}

static void explain(const struct fit_graph *graph, struct fit_edge *edge, uint32_t function)
{
	if (node_of_function(graph->fit, function) == NONE)
		return;
	edge->explained = true;
	if (!symbol_is_cold_part(release_function(graph->fit->release, function)->symbol))
		edge->explained_hot = true;
}

/* A body that the profile does not know may just not be instrumented, so it is looked through. */
static void add_frame(struct fit_graph *graph, const struct scope *scope)
{
	const struct fit *fit = graph->fit;
	uint32_t node = fit->scope_nodes[scope->number];
	uint32_t function = release_function_at(fit->release, scope->entry);
	struct frame *frame = &graph->frames[scope->number];
	const struct frame *parent = scope->parent ? &graph->frames[scope->parent->number] : NULL;

	*frame = (struct frame){ NONE, NULL, function, NONE, function != NONE };
	if (!frame->reached)
		return;
	frame->caller = parent ? parent->caller : node_of_function(fit, function);
	frame->reached = !parent || parent->reached;
	if (!parent || node == NONE || node == parent->caller)
		return;
	frame->caller = node;
	frame->edge = frame->reached ? find_edge(graph, parent->caller, node) : NULL;
	frame->reached = frame->edge || (frame->reached && parent->caller == NONE);
	if (!frame->edge)
		return;
	explain(graph, frame->edge, function);
	frame->next_inlined = graph->first_inlined[function];
	graph->first_inlined[function] = scope->number;
}

static void explain_direct_calls(struct fit_graph *graph, uint32_t index)
{
	const struct release *release = graph->fit->release;
	const struct release_function *function = release_function(release, index);

	for (uint32_t i = 0; i < function->call_count; i++) {
		const struct direct_call *call = release_call(release, function, i);
		struct frame site = fit_graph_site(graph, index, call);
		struct fit_edge *edge = site.reached && site.caller != NONE ?
						fit_graph_call(graph, site.caller, call->target) :
						NULL;

		if (edge)
			explain(graph, edge, index);
	}
}

static bool is_loose(const struct fit_graph *graph, uint32_t recorded)
{
	uint64_t explained = 0;

	for (uint32_t i = graph->first_edge[recorded]; i < graph->first_edge[recorded + 1]; i++) {
		if (!fit_graph_edge(graph, i)->explained)
			return true;
		explained = count_add(explained, fit_graph_edge(graph, i)->count);
	}
	return explained < MAX(recorded_at(&graph->fit->recorded_functions, recorded)->calls, 1);
}

void fit_graph_init(struct fit_graph *graph, const struct fit *fit)
{
	struct release *release = fit->release;
	const GPtrArray *scopes =
		release->debug_info ? debug_info_scopes(release->debug_info) : NULL;
	guint recorded_functions = fit->recorded_functions.all->len,
	      scope_count = scopes ? scopes->len : 0;

	*graph = (struct fit_graph){ fit,
				     g_array_new(false, false, sizeof(struct fit_edge)),
				     g_new0(uint32_t, recorded_functions + 1),
				     g_hash_table_new_full(pair_hash, pair_equal, g_free, NULL),
				     g_new0(struct frame, scope_count + 1),
				     g_new(uint32_t, release->functions->len),
				     g_new0(bool, recorded_functions + 1),
				     g_new0(bool, recorded_functions + 1) };
	for (uint32_t i = 0; i < release->functions->len; i++) {
		graph->first_inlined[i] = NONE;
		for (uint32_t j = 0; j < fit->functions[i].match_count; j++)
			graph->has_function[fit_recorded(fit, &fit->functions[i], j)] = true;
	}
	add_edges(graph);
	for (guint i = 0; i < scope_count; i++)
		add_frame(graph, scopes->pdata[i]);
	for (uint32_t i = 0; i < release->functions->len; i++)
		explain_direct_calls(graph, i);
	for (uint32_t i = 0; i < recorded_functions; i++)
		graph->loose[i] = is_loose(graph, i);
}

void fit_graph_clear(struct fit_graph *graph)
{
	g_array_unref(graph->edges);
	g_free(graph->first_edge);
	g_hash_table_unref(graph->edges_by_nodes);
	g_free(graph->frames);
	g_free(graph->first_inlined);
	g_free(graph->loose);
	g_free(graph->has_function);
}
