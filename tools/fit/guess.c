/* SPDX-License-Identifier: MIT */
#include "fit/guess.h"

#include "base/text.h"

#define MAX_SHRINKAGE 16 /* of instrumented code, when it is inlined */
#define CALL_BYTES 5
#define ROUNDS 4

/* A release function with the code of its callers, or NONE if one is not to be found. */
static uint32_t holder_of_callers(const struct walk *walk, uint32_t recorded, bool *all_found)
{
	const struct fit_graph *graph = &walk->graph;
	uint32_t holder = NONE;
	uint64_t calls = 0;

	*all_found = true;
	for (uint32_t i = graph->first_edge[recorded]; i < graph->first_edge[recorded + 1]; i++) {
		const struct fit_edge *edge = fit_graph_edge(graph, i);
		uint32_t own = walk->traces[edge->caller].holder;

		calls = count_add(calls, edge->count);
		if (own == NONE && edge->caller != recorded)
			*all_found = false;
		if (own != NONE && (holder == NONE ||
				    function_of(walk, own)->size > function_of(walk, holder)->size))
			holder = own;
	}
	*all_found &= holder != NONE && calls >= recorded_of(walk, recorded)->calls;
	return holder;
}

/*
 * A function with neither a symbol nor DWARF was inlined, or it is gone from the
 * source. DWARF would show all but the smallest. Without it, the caller must be
 * large enough, and a global function is suspect if the caller has a new callee.
 */
static bool may_be_inlined(struct walk *walk, const struct function_name *name, uint32_t holder)
{
	const struct release_function *function = function_of(walk, holder);
	uint64_t bytes = 2 + (MAX(name->size, HOOK_BYTES) - HOOK_BYTES) / MAX_SHRINKAGE;
	struct notes *notes = &walk->notes[holder];
	bool is_cxx = g_str_has_prefix(name->symbol, "_Z");

	if (is_meant_to_be_inlined(name))
		return true;
	if (function->scope ? name->size > 2 * HOOK_BYTES || notes->calls_strangers :
			      !name->local && !is_cxx && notes->calls_strangers)
		return false;
	if (notes->room_used + bytes + (uint64_t)function->call_count * CALL_BYTES > function->size)
		return false;
	notes->room_used += bytes;
	return true;
}

/* The release function, unknown to the profile, in which the recorded one must have run. */
static uint32_t find_new_home(const struct walk *walk, uint32_t recorded)
{
	const GArray *strangers = walk->traces[recorded].strangers;
	uint32_t home = NONE;

	if (!strangers || is_meant_to_be_inlined(&recorded_of(walk, recorded)->function->name))
		return NONE;
	for (guint i = 0; i < strangers->len; i++) {
		uint32_t function = g_array_index(strangers, uint32_t, i);

		if (strangers->len > 1 && !walk->notes[function].is_called)
			continue;
		if (home != NONE)
			return NONE;
		home = function;
	}
	return home;
}

static bool mark_called_copies(struct walk *walk, uint32_t recorded)
{
	const GArray *copies = walk->traces[recorded].copies;
	bool any = false;

	for (guint i = 0; copies && i < copies->len; i++) {
		uint32_t copy = g_array_index(copies, uint32_t, i);

		if (walk->notes[copy].is_called_blindly)
			walk_mark(walk, copy, recorded, NONE);
		any |= walk->notes[copy].is_called_blindly;
	}
	return any;
}

/* For one that the replay has not come to. `at_last`: waiting for its callers is in vain. */
static void account_for(struct walk *walk, uint32_t recorded, bool at_last)
{
	const struct trace *trace = &walk->traces[recorded];
	const struct function_name *name = &recorded_of(walk, recorded)->function->name;
	bool all_found;
	uint32_t holder = holder_of_callers(walk, recorded, &all_found);
	uint32_t home = all_found ? NONE : find_new_home(walk, recorded);

	if (!all_found && !at_last && (trace->copies || home != NONE))
		return;
	if (trace->copies && (!all_found || recorded_of(walk, recorded)->exact)) {
		for (guint i = 0; i < trace->copies->len; i++)
			walk_mark(walk, g_array_index(trace->copies, uint32_t, i), recorded, NONE);
	} else if (trace->copies) {
		walk_hold(walk, recorded, holder, FATE_INLINED);
	} else if (home != NONE) {
		walk_mark(walk, home, recorded, NONE);
		walk->fit->fates[recorded] = FATE_INLINED;
	} else if (holder != NONE && !recorded_of(walk, recorded)->borrowed) {
		if (may_be_inlined(walk, name, holder))
			walk_hold(walk, recorded, holder, FATE_PRESUMED_INLINED);
		else
			walk->notes[holder].hides_callee = true;
	}
}

static int compare_first_calls(const void *a, const void *b, void *walk)
{
	return COMPARE(recorded_of(walk, *(const uint32_t *)a)->first,
		       recorded_of(walk, *(const uint32_t *)b)->first);
}

/* Callers come before their callees, but over several runs only mostly so. */
static void account_for_all(struct walk *walk)
{
	g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));

	for (uint32_t i = 0; i < walk->fit->recorded_functions.all->len; i++)
		g_array_append_val(order, i);
	g_array_sort_with_data(order, compare_first_calls, walk);
	for (guint i = 0; i < ROUNDS * order->len; i++) {
		uint32_t recorded = g_array_index(order, uint32_t, i % order->len);

		if (walk->traces[recorded].holder == NONE && !mark_called_copies(walk, recorded))
			account_for(walk, recorded, i / order->len >= ROUNDS / 2);
		walk_follow_queue(walk);
	}
}

/*
 * Templates that the C++ library has compiled are recorded nowhere, but may be
 * cloned. And a local instance of a template may stand for others that are alike.
 */
static bool may_run_unrecorded(const struct walk *walk, uint32_t index)
{
	const struct release_function *function = function_of(walk, index);
	const char *name = function->symbol;
	bool is_clone = name[symbol_stem_length(name)];

	if (!g_str_has_prefix(name, "_Z"))
		return false;
	if (!function->scope)
		return is_clone || function->unit_source;
	return walk->fit->functions[index].line_mate != NONE ||
	       (is_clone && (g_str_has_prefix(name, "_ZNS") || g_str_has_prefix(name, "_ZNKS") ||
			     g_str_has_prefix(name, "_ZSt")));
}

static void make_spare(struct walk *walk, uint32_t function, uint64_t first)
{
	struct fitted_function *fitted = &walk->fit->functions[function];

	if (fitted->verdict == VERDICT_RAN ||
	    symbol_is_cold_part(function_of(walk, function)->symbol))
		return;
	fitted->verdict = VERDICT_SPARE;
	fitted->first = MIN(fitted->first, first);
}

/* A callee that is missing may have been renamed, or folded into one that is identical. */
static void find_spares(struct walk *walk, uint32_t index)
{
	const struct fitted_function *fitted = &walk->fit->functions[index];
	const struct release_function *function = function_of(walk, index);

	for (uint32_t i = 0; i < fitted->match_count; i++) {
		const struct recorded_function *recorded =
			recorded_of(walk, fit_recorded(walk->fit, fitted, i));

		make_spare(walk, index, recorded->first);
	}
	for (uint32_t i = 0; fitted->verdict == VERDICT_RAN && i < function->call_count; i++) {
		const struct direct_call *call = release_call(walk->fit->release, function, i);

		if (fit_graph_site(&walk->graph, index, call).reached &&
		    (walk->notes[index].hides_callee || may_run_unrecorded(walk, call->target)))
			make_spare(walk, call->target, fitted->first);
	}
}

void guess_the_rest(struct walk *walk)
{
	account_for_all(walk);
	for (uint32_t i = 0; i < walk->fit->release->functions->len; i++)
		find_spares(walk, i);
}
