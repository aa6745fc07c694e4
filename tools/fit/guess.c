/* SPDX-License-Identifier: MIT */
#include "fit/guess.h"

#include "base/text.h"

#define MAX_SHRINKAGE 16 /* of instrumented code, when it is inlined */
#define CALL_BYTES 5
#define ROUNDS 4

/* A routine that has the code of its callers, or NONE if that of one is not to be found. */
static uint32_t holder_of_callers(const struct walk *walk, uint32_t subject, bool *all_found)
{
	const struct fit_graph *graph = &walk->graph;
	uint32_t holder = NONE;
	uint64_t calls = 0;

	*all_found = true;
	for (uint32_t i = graph->first_edge[subject]; i < graph->first_edge[subject + 1]; i++) {
		const struct fit_edge *edge = fit_graph_edge(graph, i);
		uint32_t own = walk->traces[edge->caller].holder;

		calls = count_add(calls, edge->count);
		if (own == NONE && edge->caller != subject)
			*all_found = false;
		if (own != NONE && (holder == NONE ||
				    routine_of(walk, own)->size > routine_of(walk, holder)->size))
			holder = own;
	}
	*all_found &= holder != NONE && calls >= subject_of(walk, subject)->calls;
	return holder;
}

/*
 * A function with neither a symbol nor DWARF was inlined, or it is gone from the
 * source. DWARF would show all but the smallest. Without it, the caller must be
 * large enough, and a global function is suspect if the caller has a new callee.
 */
static bool may_be_inlined(struct walk *walk, const struct function_name *name, uint32_t holder)
{
	const struct routine *routine = routine_of(walk, holder);
	uint64_t bytes = 2 + (MAX(name->size, HOOK_BYTES) - HOOK_BYTES) / MAX_SHRINKAGE;
	struct notes *notes = &walk->notes[holder];
	bool is_cxx = g_str_has_prefix(name->symbol, "_Z");

	if (is_meant_to_be_inlined(name))
		return true;
	if (routine->scope ? name->size > 2 * HOOK_BYTES || notes->calls_strangers :
			     !name->local && !is_cxx && notes->calls_strangers)
		return false;
	if (notes->room_used + bytes + (uint64_t)routine->call_count * CALL_BYTES > routine->size)
		return false;
	notes->room_used += bytes;
	return true;
}

/* Of the routines that the profile does not know, the one in which the subject must have run. */
static uint32_t find_new_home(const struct walk *walk, uint32_t subject)
{
	const GArray *strangers = walk->traces[subject].strangers;
	uint32_t home = NONE;

	if (!strangers || is_meant_to_be_inlined(&subject_of(walk, subject)->function->name))
		return NONE;
	for (guint i = 0; i < strangers->len; i++) {
		uint32_t routine = g_array_index(strangers, uint32_t, i);

		if (strangers->len > 1 && !walk->notes[routine].is_called)
			continue;
		if (home != NONE)
			return NONE;
		home = routine;
	}
	return home;
}

static bool mark_called_copies(struct walk *walk, uint32_t subject)
{
	const GArray *copies = walk->traces[subject].copies;
	bool any = false;

	for (guint i = 0; copies && i < copies->len; i++) {
		uint32_t copy = g_array_index(copies, uint32_t, i);

		if (walk->notes[copy].is_called_blindly)
			walk_mark(walk, copy, subject, NONE);
		any |= walk->notes[copy].is_called_blindly;
	}
	return any;
}

/* For a subject that the replay has not come to. `at_last`: waiting for its callers is in vain. */
static void account_for(struct walk *walk, uint32_t subject, bool at_last)
{
	const struct trace *trace = &walk->traces[subject];
	const struct function_name *name = &subject_of(walk, subject)->function->name;
	bool all_found;
	uint32_t holder = holder_of_callers(walk, subject, &all_found);
	uint32_t home = all_found ? NONE : find_new_home(walk, subject);

	if (!all_found && !at_last && (trace->copies || home != NONE))
		return;
	if (trace->copies && !all_found) {
		for (guint i = 0; i < trace->copies->len; i++)
			walk_mark(walk, g_array_index(trace->copies, uint32_t, i), subject, NONE);
	} else if (trace->copies) {
		walk_hold(walk, subject, holder, FATE_INLINED);
	} else if (home != NONE) {
		walk_mark(walk, home, subject, NONE);
		walk->fit->fates[subject] = FATE_INLINED;
	} else if (holder != NONE && !subject_of(walk, subject)->borrowed) {
		if (may_be_inlined(walk, name, holder))
			walk_hold(walk, subject, holder, FATE_PRESUMED_INLINED);
		else
			walk->notes[holder].hides_callee = true;
	}
}

static int compare_first_calls(const void *a, const void *b, void *walk)
{
	return COMPARE(subject_of(walk, *(const uint32_t *)a)->first,
		       subject_of(walk, *(const uint32_t *)b)->first);
}

/* Callers come before their callees, but over several runs only mostly so. */
static void account_for_all(struct walk *walk)
{
	g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));

	for (uint32_t i = 0; i < walk->fit->subjects.all->len; i++)
		g_array_append_val(order, i);
	g_array_sort_with_data(order, compare_first_calls, walk);
	for (guint i = 0; i < ROUNDS * order->len; i++) {
		uint32_t subject = g_array_index(order, uint32_t, i % order->len);

		if (walk->traces[subject].holder == NONE && !mark_called_copies(walk, subject))
			account_for(walk, subject, i / order->len >= ROUNDS / 2);
		walk_follow_queue(walk);
	}
}

/*
 * Templates that the C++ library has compiled are recorded nowhere, but may be
 * cloned. And a local instance of a template may stand for others that are alike.
 */
static bool may_run_unrecorded(const struct walk *walk, uint32_t index)
{
	const struct routine *routine = routine_of(walk, index);
	const char *name = routine->symbol;
	bool is_clone = name[symbol_stem_length(name)];

	if (!g_str_has_prefix(name, "_Z"))
		return false;
	if (!routine->scope)
		return is_clone || routine->unit_source;
	return walk->fit->routines[index].line_mate != NONE ||
	       (is_clone && (g_str_has_prefix(name, "_ZNS") || g_str_has_prefix(name, "_ZNKS") ||
			     g_str_has_prefix(name, "_ZSt")));
}

static void make_spare(struct walk *walk, uint32_t routine, uint64_t first)
{
	struct fitted_routine *fitted = &walk->fit->routines[routine];

	if (fitted->verdict == VERDICT_RAN ||
	    symbol_is_cold_part(routine_of(walk, routine)->symbol))
		return;
	fitted->verdict = VERDICT_SPARE;
	fitted->first = MIN(fitted->first, first);
}

/* A callee that is missing may have been renamed, or folded into one that is identical. */
static void find_spares(struct walk *walk, uint32_t index)
{
	const struct fitted_routine *fitted = &walk->fit->routines[index];
	const struct routine *routine = routine_of(walk, index);

	for (uint32_t i = 0; i < fitted->match_count; i++) {
		const struct subject *subject = subject_of(walk, fit_subject(walk->fit, fitted, i));

		make_spare(walk, index, subject->first);
	}
	for (uint32_t i = 0; fitted->verdict == VERDICT_RAN && i < routine->call_count; i++) {
		const struct direct_call *call = routine_call(walk->fit->release, routine, i);

		if (fit_graph_site(&walk->graph, index, call).reached &&
		    (walk->notes[index].hides_callee || may_run_unrecorded(walk, call->target)))
			make_spare(walk, call->target, fitted->first);
	}
}

void guess_the_rest(struct walk *walk)
{
	account_for_all(walk);
	for (uint32_t i = 0; i < walk->fit->release->routines->len; i++)
		find_spares(walk, i);
}
