/* SPDX-License-Identifier: MIT */
/*
 * Every strategy and linker gives another sequence, and lld may make its own.
 * What they all do, unlike a plain link, is to put the code that ran in one
 * stretch with nothing else between. So that is what is checked. The sequence
 * counts only where a small program's plain link may have done so by chance.
 */
#include "fit/link-check.h"

#include <string.h>

#include "base/text.h"
#include "fit/units.h"
#include "layout/hot-range.h"
#include "layout/strategy.h"

#define LEAST_AGREEMENT 0.8
#define FEW_ROUTINES 200

static bool ran(const struct fit *fit, uint32_t index)
{
	return fit->routines[index].verdict == VERDICT_RAN && fit->routines[index].weight > 0;
}

static double share_in_shared_sections(const struct fit *fit)
{
	double shared = 0, total = 0;

	for (uint32_t i = 0; i < fit->release->routines->len; i++) {
		total += fit->routines[i].weight;
		if (release_routine(fit->release, i)->shares_section)
			shared += fit->routines[i].weight;
	}
	return total > 0 ? shared / total : 0;
}

/*
 * What an order may have listed, or have brought along, is neutral. That does
 * not go for sharing a section if most code does: any link would then pass.
 */
static struct heated_code *heat_routines(const struct fit_units *units)
{
	const struct fit *fit = units->fit;
	struct heated_code *code = g_new0(struct heated_code, fit->release->routines->len);
	bool excuse_sharing = share_in_shared_sections(fit) < 0.5;

	for (uint32_t i = 0; i < fit->release->routines->len; i++) {
		const struct routine *routine = release_routine(fit->release, i);

		code[i].size = routine->size;
		if (ran(fit, i) && !routine->outside_text)
			code[i].heat = HEAT_HOT;
		else if (routine_is_startup_code(routine) ||
			 (units->unit_of[i] != NONE &&
			  (excuse_sharing || !routine->shares_section ||
			   fit->routines[i].verdict != VERDICT_COLD)))
			code[i].heat = HEAT_NEUTRAL;
	}
	return code;
}

static enum cause cause_of(const struct release *release, const struct routine *routine,
			   bool others_moved)
{
	const struct input_section *section = routine->section;
	bool is_lone = section && !strcmp(section->name, ".text");

	if (routine->outside_text)
		return CAUSE_OWN_SECTION;
	if (routine->is_assembly || (section ? (routine->shares_section || is_lone) &&
						       g_str_has_suffix(section->object, ")") :
					       release->debug_info && !routine->is_described))
		return CAUSE_FOREIGN_CODE;
	if (routine->shares_section || is_lone)
		return CAUSE_SHARED_SECTION;
	if (section || routine->is_described)
		return others_moved ? CAUSE_NOT_LISTED : CAUSE_NOT_LINKED;
	return others_moved ? CAUSE_FOREIGN_CODE : CAUSE_NOT_LINKED_OR_SHARED;
}

static int compare_weights(const void *a, const void *b, void *data)
{
	const struct fit *fit = data;

	return COMPARE(fit->routines[*(const uint32_t *)b].weight,
		       fit->routines[*(const uint32_t *)a].weight);
}

/* An order puts its code at the start of .text, where a plain link has cold and start-up code. */
static bool leads_text(const struct fit *fit, const struct heated_code *code,
		       struct hot_range range)
{
	for (size_t i = 0; i < range.first; i++)
		if (code[i].heat == HEAT_COLD && !release_routine(fit->release, i)->outside_text)
			return false;
	return range.end - range.first > 1;
}

/* In a plain link, cold code or the start-up files come before most of the rest. */
static bool looks_plain(const struct fit *fit, const struct heated_code *code,
			struct hot_range range)
{
	size_t before = 0, after = 0;
	bool past_startup = false;

	for (size_t i = 0; i < range.end; i++) {
		past_startup |= routine_is_startup_code(release_routine(fit->release, i));
		if (code[i].heat == HEAT_HOT)
			*(past_startup ? &after : &before) += 1;
	}
	return after > before || !leads_text(fit, code, range);
}

/* GNU linkers put main ahead of the start-up files, and any order would have taken it away. */
static bool main_stayed(const struct fit *fit, const struct heated_code *code,
			struct hot_range range)
{
	bool seen = false;

	for (size_t i = 0; i < range.first; i++) {
		const struct routine *routine = release_routine(fit->release, i);

		if (routine_is_startup_code(routine))
			return seen;
		seen |= code[i].heat == HEAT_HOT && !strcmp(routine->symbol, "main");
	}
	return false;
}

static bool follows_a_strategy(const struct fit_units *units, const struct heated_code *code,
			       struct hot_range range)
{
	g_autoptr(GArray) sequence = g_array_new(false, false, sizeof(uint32_t));

	for (size_t i = range.first; i < range.end; i++)
		if (code[i].heat == HEAT_HOT)
			g_array_append_val(sequence, units->unit_of[i]);
	return strategy_best_agreement(units->workload, sequence) >= LEAST_AGREEMENT;
}

static void find_causes(struct link_check *check, const struct fit *fit, GArray *misplaced,
			bool others_moved)
{
	g_array_sort_with_data(misplaced, compare_weights, (void *)fit);
	for (guint i = 0; i < misplaced->len; i++) {
		uint32_t index = g_array_index(misplaced, uint32_t, i);
		const struct routine *routine = release_routine(fit->release, index);
		enum cause cause = cause_of(fit->release, routine, others_moved);

		check->causes[cause].weight += fit->routines[index].weight;
		g_ptr_array_add(check->causes[cause].symbols, (char *)routine->symbol);
	}
}

void link_check_run(struct link_check *check, const struct fit *fit)
{
	g_autoptr(FitUnits) units = fit_units_new(fit, false);
	g_autofree struct heated_code *code = heat_routines(units);
	g_autoptr(GArray) misplaced = g_array_new(false, false, sizeof(uint32_t));
	struct hot_range range = hot_range_find(code, fit->release->routines->len);

	if (looks_plain(fit, code, range) &&
	    ((range.end - range.first < FEW_ROUTINES && main_stayed(fit, code, range)) ||
	     !follows_a_strategy(units, code, range)))
		range.end = range.first;
	*check = (struct link_check){ 0 };
	for (size_t i = 0; i < CAUSE_COUNT; i++)
		check->causes[i].symbols = g_ptr_array_new();
	for (uint32_t i = 0; i < fit->release->routines->len; i++) {
		const struct routine *routine = release_routine(fit->release, i);

		if (!ran(fit, i))
			continue;
		if (i < range.first || i >= range.end) {
			check->misplaced_weight += fit->routines[i].weight;
			g_array_append_val(misplaced, i);
			continue;
		}
		if (!check->placed++)
			check->start = routine->address;
		check->end = routine->address + routine->size;
		check->placed_weight += fit->routines[i].weight;
	}
	check->misplaced = misplaced->len;
	find_causes(check, fit, misplaced,
		    leads_text(fit, code, range) && 4 * check->placed > check->misplaced);
}

void link_check_clear(struct link_check *check)
{
	for (size_t i = 0; i < CAUSE_COUNT; i++)
		g_clear_pointer(&check->causes[i].symbols, g_ptr_array_unref);
}
