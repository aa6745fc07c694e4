/* SPDX-License-Identifier: MIT */
/*
 * The second step of fitting: which release functions ran.
 *
 * That foo ran does not say that the release function foo did: it may have run inlined,
 * or as foo.constprop.1. So the recorded calls are replayed on the release.
 * From the release functions that are called indirectly, each direct call is followed if
 * the profile has that edge, and the edges of all the bodies inlined around it.
 *
 * A release function that is wrongly left out costs a page of its own, and one that is
 * wrongly let in costs only its size. So doubt counts in a release function's favour,
 * and the unlikely ones become spares: behind the rest, they cost nothing.
 */
#include "fit/walk.h"

#include <string.h>

/* One of the fit's calls, and the recorded edge that it is an instruction of. */
struct site {
	uint32_t call;
	struct fit_edge *edge;
};

void walk_hold(struct walk *walk, uint32_t recorded, uint32_t function, enum fate fate)
{
	struct trace *trace = &walk->traces[recorded];

	if (trace->holder != function)
		trace->holder_count++;
	if (fate > walk->fit->fates[recorded] || trace->holder == NONE)
		trace->holder = function;
	walk->fit->fates[recorded] = MAX(walk->fit->fates[recorded], fate);
}

void walk_mark(struct walk *walk, uint32_t function, uint32_t recorded, uint32_t via)
{
	struct fitted_function *fitted = &walk->fit->functions[function];
	struct carrier carrier = { recorded, function, via };

	if (fitted->verdict != VERDICT_RAN)
		g_array_append_val(walk->queue, function);
	fitted->verdict = VERDICT_RAN;
	if (recorded == NONE)
		return;
	g_array_append_val(walk->fit->carriers, carrier);
	fitted->first = MIN(fitted->first, MAX(recorded_of(walk, recorded)->first,
					       via == NONE ? 0 : recorded_of(walk, via)->first));
	fitted->hits = MAX(fitted->hits, recorded_of(walk, recorded)->hits);
	fitted->calls = MAX(fitted->calls, recorded_of(walk, recorded)->calls);
	walk_hold(walk, recorded, function, FATE_OWN_CODE);
}

static bool is_stranger(const struct walk *walk, uint32_t function)
{
	return !walk->fit->functions[function].match_count;
}

bool is_meant_to_be_inlined(const struct function_name *name)
{
	static const char *const sources[] = { ".c", ".cc", ".cpp", ".cxx", ".c++", ".C", NULL };
	const char *suffix = name->file ? strrchr(name->file, '.') : NULL;

	if (name->file ? !suffix || !g_strv_contains(sources, suffix) :
			 g_str_has_prefix(name->symbol, "_Z"))
		return true;
	return g_str_has_prefix(name->symbol, "_ZZ") || !name->size;
}

/* The hot part may have a small callee too, with no trace, and landing pads repeat destructors. */
static bool proves_cold_part(const struct walk *walk, const struct fit_edge *edge)
{
	const struct function_name *name = &recorded_of(walk, edge->callee)->function->name;

	return !edge->explained_hot && !symbol_is_destructor(name->symbol) &&
	       (!is_meant_to_be_inlined(name) || name->size > 2 * HOOK_BYTES);
}

/* Of the calls that a release function makes or has inlined, one that only it explains. */
static const struct fit_edge *proof_of_cold_part(const struct walk *walk, uint32_t index)
{
	const struct release_function *function = function_of(walk, index);
	const struct fit_graph *graph = &walk->graph;

	for (uint32_t i = graph->first_inlined[index]; i != NONE; i = graph->frames[i].next_inlined)
		if (proves_cold_part(walk, graph->frames[i].edge))
			return graph->frames[i].edge;
	for (uint32_t i = 0; i < function->call_count; i++) {
		const struct direct_call *call = release_call(walk->fit->release, function, i);
		struct frame site = fit_graph_site(graph, index, call);
		const struct fit_edge *edge =
			site.reached ? fit_graph_call(graph, site.caller, call->target) : NULL;

		if (edge && proves_cold_part(walk, edge))
			return edge;
	}
	return NULL;
}

/* A part that would have called something, had it run, did not run if nothing was called. */
static bool part_may_have_run(const struct walk *walk, uint32_t index)
{
	const struct release_function *function = function_of(walk, index);
	bool calls_any = false;

	for (uint32_t i = 0; i < function->call_count; i++) {
		const struct direct_call *call = release_call(walk->fit->release, function, i);
		struct frame site = fit_graph_site(&walk->graph, index, call);

		if (site.reached && fit_graph_call(&walk->graph, site.caller, call->target))
			return true;
		calls_any = true;
	}
	return !calls_any || walk->graph.first_inlined[index] != NONE;
}

static void add_call(struct walk *walk, uint32_t caller, uint32_t callee, uint64_t count)
{
	struct unit_call call = { caller, callee, count };

	g_array_append_val(walk->fit->calls, call);
}

static void add_site(struct walk *walk, uint32_t caller, uint32_t callee, struct fit_edge *edge)
{
	struct site site = { walk->fit->calls->len, edge };

	g_array_append_val(walk->sites, site);
	edge->site_count++;
	add_call(walk, caller, callee, 0);
}

/* The profile does not say which site made which call, so they share an edge's calls evenly. */
static void share_calls_among_sites(struct walk *walk)
{
	for (guint i = 0; i < walk->sites->len; i++) {
		const struct site *site = &g_array_index(walk->sites, struct site, i);
		struct fit_edge *edge = site->edge;
		uint64_t share =
			edge->count / edge->site_count + !!(edge->count % edge->site_count);

		edge->count -= share;
		edge->site_count--;
		g_array_index(walk->fit->calls, struct unit_call, site->call).count = share;
	}
}

static void enter_part(struct walk *walk, uint32_t from, uint32_t part)
{
	const struct fitted_function *fitted = &walk->fit->functions[part];
	uint32_t recorded =
		fitted->match_count ? fit_recorded(walk->fit, fitted, 0) : fitted->line_mate;
	const struct fit_edge *proof;

	if (recorded == NONE || fitted->verdict == VERDICT_RAN ||
	    recorded_of(walk, recorded)->exact)
		return;
	if (!symbol_is_cold_part(function_of(walk, part)->symbol)) {
		if (part_may_have_run(walk, part)) {
			walk_mark(walk, part, recorded, NONE);
			add_call(walk, from, part, MAX(recorded_of(walk, recorded)->calls, 1));
		}
	} else if ((proof = proof_of_cold_part(walk, part))) {
		walk_mark(walk, part, recorded, proof->callee);
		walk->fit->functions[part].hits = MIN(fitted->hits, proof->count);
		walk->fit->functions[part].calls = proof->count;
		add_call(walk, from, part, proof->count);
	}
}

/* The caller that the profile has for it is not to be found, so this may be that call. */
static void enter_if_loose(struct walk *walk, uint32_t from, uint32_t target)
{
	const struct fit_graph *graph = &walk->graph;
	const struct fitted_function *fitted = &walk->fit->functions[target];

	for (uint32_t i = 0; fitted->verdict != VERDICT_RAN && i < fitted->match_count; i++) {
		uint32_t recorded = fit_recorded(walk->fit, fitted, i);

		if (!graph->loose[recorded] || recorded_of(walk, recorded)->exact)
			continue;
		walk_mark(walk, target, recorded, NONE);
		add_call(walk, from, target, MAX(recorded_of(walk, recorded)->calls, 1));
	}
}

/*
 * The profile has one function for all the copies of a header's static one. A copy whose
 * address is not taken can have run only if one of its callers did.
 */
static bool waits_for_caller(const struct walk *walk, uint32_t function, uint32_t recorded)
{
	const struct release_function *copy = function_of(walk, function);
	const GArray *copies = walk->traces[recorded].copies;

	return recorded_of(walk, recorded)->exact && copies && copies->len > 1 && copy->is_local &&
	       !copy->escapes && !symbol_is_cold_part(copy->symbol);
}

static void enter_if_waiting(struct walk *walk, uint32_t from, uint32_t target)
{
	const struct fitted_function *caller = &walk->fit->functions[from];
	const struct fitted_function *fitted = &walk->fit->functions[target];

	for (uint32_t i = 0; i < fitted->match_count; i++)
		if (waits_for_caller(walk, target, fit_recorded(walk->fit, fitted, i)))
			walk_mark(walk, target, fit_recorded(walk->fit, fitted, i),
				  caller->match_count == 1 ? fit_recorded(walk->fit, caller, 0) :
							     NONE);
}

static void follow_call(struct walk *walk, uint32_t from, const struct direct_call *call)
{
	struct frame site = fit_graph_site(&walk->graph, from, call);
	struct fit_edge *edge =
		site.reached ? fit_graph_call(&walk->graph, site.caller, call->target) : NULL;

	if (symbol_is_cold_part(function_of(walk, call->target)->symbol) ||
	    (!edge && site.reached && fit_graph_is(&walk->graph, call->target, site.caller))) {
		enter_part(walk, from, call->target);
	} else if (edge) {
		/* A line stands for several callers, of which the edge has only one. */
		walk_mark(walk, call->target, edge->callee,
			  site.caller == edge->caller ? edge->caller : NONE);
		add_site(walk, from, call->target, edge);
	} else {
		enter_if_loose(walk, from, call->target);
	}
	enter_if_waiting(walk, from, call->target);
	walk->notes[from].calls_strangers |= is_stranger(walk, call->target);
	walk->notes[call->target].is_called = true;
	walk->notes[call->target].is_called_blindly |= !function_of(walk, from)->scope;
}

void walk_follow_queue(struct walk *walk)
{
	const struct frame *frames = walk->graph.frames;

	while (walk->queue->len) {
		uint32_t index = g_array_index(walk->queue, uint32_t, walk->queue->len - 1);
		const struct release_function *function = function_of(walk, index);
		struct fitted_function *fitted = &walk->fit->functions[index];

		g_array_set_size(walk->queue, walk->queue->len - 1);
		for (uint32_t i = walk->graph.first_inlined[index]; i != NONE;
		     i = frames[i].next_inlined) {
			const struct fit_edge *edge = frames[i].edge;

			walk_hold(walk, edge->callee, index, FATE_INLINED);
			fitted->calls = MAX(fitted->calls, edge->count);
			fitted->hits = MAX(fitted->hits,
					   MIN(recorded_of(walk, edge->callee)->hits, edge->count));
		}
		for (uint32_t i = 0; i < function->call_count; i++)
			follow_call(walk, index, release_call(walk->fit->release, function, i));
	}
}

/* The callers that no direct call explains called it through a pointer, or from outside. */
static void mark_entry(struct walk *walk, uint32_t function, uint32_t recorded)
{
	const struct recorded_function *seen = recorded_of(walk, recorded);
	const struct fit_graph *graph = &walk->graph;

	if (waits_for_caller(walk, function, recorded))
		return;
	if (seen->exact ||
	    (seen->ran_as_code &&
	     !strcmp(seen->function->name.symbol, function_of(walk, function)->symbol)) ||
	    (graph->loose[recorded] && function_of(walk, function)->escapes &&
	     !symbol_is_cold_part(function_of(walk, function)->symbol)))
		walk_mark(walk, function, recorded, NONE);
}

static void add_to_list(GArray **list, uint32_t function)
{
	if (!*list)
		*list = g_array_new(false, false, sizeof(uint32_t));
	if (!(*list)->len || g_array_index(*list, uint32_t, (*list)->len - 1) != function)
		g_array_append_val(*list, function);
}

static void find_copies(struct walk *walk)
{
	const struct fit *fit = walk->fit;

	for (uint32_t i = 0; i < fit->release->functions->len; i++) {
		const struct fitted_function *fitted = &fit->functions[i];

		if (!fitted->match_count || symbol_is_cold_part(function_of(walk, i)->symbol))
			continue;
		for (uint32_t j = 0; j < fitted->match_count; j++)
			add_to_list(&walk->traces[fit_recorded(fit, fitted, j)].copies, i);
	}
}

static void mark_entries(struct walk *walk)
{
	struct fit *fit = walk->fit;

	for (uint32_t i = 0; i < fit->release->functions->len; i++) {
		const struct release_function *function = function_of(walk, i);

		for (uint32_t j = 0; j < fit->functions[i].match_count; j++)
			mark_entry(walk, i, fit_recorded(fit, &fit->functions[i], j));
		if (is_stranger(walk, i) && function->escapes &&
		    symbol_is_static_initialiser(function->symbol))
			walk_mark(walk, i, NONE, NONE);
	}
}

static void find_strangers(struct walk *walk)
{
	struct debug_info *info = walk->fit->release->debug_info;
	guint count = info ? debug_info_scopes(info)->len : 0;

	for (guint i = 0; i < count; i++) {
		const struct frame *frame = &walk->graph.frames[i];
		uint32_t node = walk->fit->scope_nodes[i];

		if (node < walk->fit->recorded_functions.all->len && frame->reached &&
		    is_stranger(walk, frame->function) &&
		    !symbol_is_cold_part(function_of(walk, frame->function)->symbol))
			add_to_list(&walk->traces[node].strangers, frame->function);
	}
}

/* With one caller that lies in one place, an inlined function runs only there. */
static bool has_one_home(const struct walk *walk, uint32_t recorded)
{
	const struct fit_graph *graph = &walk->graph;
	uint32_t first = graph->first_edge[recorded];

	return walk->traces[recorded].holder_count == 1 &&
	       graph->first_edge[recorded + 1] == first + 1 &&
	       walk->traces[fit_graph_edge(graph, first)->caller].holder_count == 1;
}

static void add_carriers_and_weights(struct walk *walk)
{
	struct fit *fit = walk->fit;

	for (uint32_t i = 0; i < fit->recorded_functions.all->len; i++) {
		struct carrier carrier = { i, walk->traces[i].holder, NONE };
		const struct recorded_function *recorded = recorded_of(walk, i);
		struct fitted_function *holder;

		if (carrier.unit == NONE)
			continue;
		holder = &fit->functions[carrier.unit];
		holder->weight += recorded_weight(recorded);
		if (fit->fates[i] == FATE_OWN_CODE || !has_one_home(walk, i))
			continue;
		holder->hits = MAX(holder->hits, recorded->hits);
		holder->calls = MAX(holder->calls, recorded->calls);
		g_array_append_val(fit->carriers, carrier);
	}
}

void walk_begin(struct walk *walk, struct fit *fit)
{
	guint recorded_functions = fit->recorded_functions.all->len;

	*walk = (struct walk){ .fit = fit,
			       .traces = g_new0(struct trace, recorded_functions + 1),
			       .notes = g_new0(struct notes, fit->release->functions->len),
			       .queue = g_array_new(false, false, sizeof(uint32_t)),
			       .sites = g_array_new(false, false, sizeof(struct site)) };
	for (guint i = 0; i < recorded_functions; i++)
		walk->traces[i].holder = NONE;
	fit_graph_init(&walk->graph, fit);
	find_strangers(walk);
	find_copies(walk);
	mark_entries(walk);
	walk_follow_queue(walk);
}

void walk_end(struct walk *walk)
{
	add_carriers_and_weights(walk);
	share_calls_among_sites(walk);
	for (guint i = 0; i < walk->fit->recorded_functions.all->len; i++) {
		g_clear_pointer(&walk->traces[i].copies, g_array_unref);
		g_clear_pointer(&walk->traces[i].strangers, g_array_unref);
	}
	fit_graph_clear(&walk->graph);
	g_free(walk->traces);
	g_free(walk->notes);
	g_array_unref(walk->queue);
	g_array_unref(walk->sites);
}
