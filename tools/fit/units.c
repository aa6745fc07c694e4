/* SPDX-License-Identifier: MIT */
#include "fit/units.h"

#include <string.h>

#include "base/text.h"

#define MAX_BYSTANDERS 64

/*
 * What ran comes first, by first call and name: nothing that a link changes. The
 * spares go by size, so that the page after it holds as many as it can.
 */
static int compare_functions(const void *left, const void *right, void *data)
{
	const struct fit *fit = data;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	const struct release_function *x = release_function(fit->release, a);
	const struct release_function *y = release_function(fit->release, b);
	int order = COMPARE(fit_needs(fit, b), fit_needs(fit, a));

	if (!order && !fit_needs(fit, a))
		order = COMPARE(x->size, y->size);
	if (!order)
		order = COMPARE(fit->functions[a].first, fit->functions[b].first);
	if (!order)
		order = strcmp(x->symbol, y->symbol);
	return order ? order : g_strcmp0(x->unit_source, y->unit_source);
}

/* For each symbol of the wanted functions, all that have it. */
static GHashTable *functions_by_symbol(const struct release *release, const GArray *wanted)
{
	GHashTable *table = g_hash_table_new_full(symbol_hash, g_str_equal, NULL,
						  (GDestroyNotify)g_array_unref);

	for (guint i = 0; i < wanted->len; i++)
		g_hash_table_insert(
			table,
			(char *)release_function(release, g_array_index(wanted, uint32_t, i))
				->symbol,
			g_array_new(false, false, sizeof(uint32_t)));
	for (uint32_t i = 0; i < release->functions->len; i++) {
		GArray *namesakes =
			g_hash_table_lookup(table, release_function(release, i)->symbol);

		if (namesakes)
			g_array_append_val(namesakes, i);
	}
	return table;
}

static bool joins_previous(const struct release *release, uint32_t index)
{
	const struct release_function *function = release_function(release, index), *previous;

	if (!index)
		return false;
	previous = release_function(release, index - 1);
	if (function->is_startup_code && previous->is_startup_code)
		return function->unit_source == previous->unit_source;
	return function->joins_previous;
}

static void take_section(struct fit_units *units, struct fit_unit *unit, uint32_t index)
{
	const struct release *release = units->fit->release;
	uint32_t first = index;

	while (joins_previous(release, first))
		first--;
	for (uint32_t i = first;
	     i < release->functions->len && (i == first || joins_previous(release, i)); i++) {
		if (units->unit_of[i] != NONE)
			continue;
		units->unit_of[i] = units->all->len;
		g_array_append_val(unit->functions, i);
	}
}

/* The name of its source without the suffix, if objects can be told apart by that. */
static char *plain_stem(const struct release_function *function)
{
	const char *source = function->unit_source;
	const char *suffix = source ? strrchr(source, '.') : NULL;

	if (!suffix || suffix == source ||
	    source[strspn(source, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+.")])
		return NULL;
	return g_strndup(source, (size_t)(suffix - source));
}

static bool can_stay_behind(const struct fit *fit, const GArray *namesakes, uint32_t index)
{
	g_autofree char *stem = plain_stem(release_function(fit->release, index));

	if (!stem || fit_needs(fit, index) || namesakes->len > MAX_BYSTANDERS)
		return false;
	for (guint i = 0; i < namesakes->len; i++) {
		uint32_t other = g_array_index(namesakes, uint32_t, i);
		g_autofree char *other_stem = plain_stem(release_function(fit->release, other));

		if (fit_needs(fit, other) && (!other_stem || g_str_has_suffix(other_stem, stem)))
			return false;
	}
	return true;
}

static void take_namesakes(struct fit_units *units, struct fit_unit *unit, const GArray *namesakes,
			   bool by_file)
{
	for (guint i = 0; i < namesakes->len; i++) {
		uint32_t index = g_array_index(namesakes, uint32_t, i);
		const struct release_function *function =
			release_function(units->fit->release, index);

		if (units->unit_of[index] != NONE)
			continue;
		if (fit_needs(units->fit, index) && units->telling == TELL_APART &&
		    !function->section)
			continue;
		units->hot_passengers += fit_needs(units->fit, index);
		if (by_file && can_stay_behind(units->fit, namesakes, index))
			g_ptr_array_add(unit->bystanders, (char *)function->unit_source);
		else
			take_section(units, unit, index);
	}
	strings_sort_unique(unit->bystanders);
}

static struct unit measure_unit(struct fit_units *units, const struct fit_unit *unit)
{
	const struct fit *fit = units->fit;
	struct unit sum = { .alignment = 1, .first = ABSENT };

	for (guint i = 0; i < unit->functions->len; i++) {
		uint32_t index = g_array_index(unit->functions, uint32_t, i);
		const struct release_function *function = release_function(fit->release, index);
		const struct fitted_function *fitted = &fit->functions[index];

		/* What lies between the functions of one section, such as a table, moves too. */
		if (function->joins_previous && i &&
		    g_array_index(unit->functions, uint32_t, i - 1) == index - 1)
			units->offsets[index] = units->offsets[index - 1] + function->address -
						function[-1].address;
		else
			units->offsets[index] = round_up(sum.size, function->alignment);
		sum.size = units->offsets[index] + function->size;
		sum.alignment = MAX(sum.alignment, function->alignment);
		if (!fit_needs(fit, index))
			continue;
		sum.calls = count_add(sum.calls, fitted->calls);
		sum.hits = MAX(sum.hits, fitted->hits);
		sum.first = MIN(sum.first, fitted->first);
		/* Start-up code and static initialisers that the profile does not know. */
		sum.in_every_run |= fitted->first == ABSENT;
	}
	return sum;
}

static void gather(struct fit_units *units, struct fit_unit *unit, const GArray *namesakes)
{
	const bool by_file = units->telling != TELL_BY_NAME;
	const struct release_function *function =
		release_function(units->fit->release, unit->leader);
	const struct input_section *section = function->section;
	bool is_common = section && section_is_common(section->name);

	take_section(units, unit, unit->leader);
	if (section && by_file && (is_common || namesakes->len > 1) &&
	    (object_is_lasting(section->object) ||
	     (units->telling == TELL_APART && object_exists(section->object))))
		unit->object = section->object;
	else
		take_namesakes(units, unit, namesakes,
			       by_file && fit_needs(units->fit, unit->leader));
	/* Namesakes that move along may have other prefixes. */
	if (section && (unit->object || (!is_common && namesakes->len == 1)))
		unit->section = section->name;
}

static void add_unit(struct fit_units *units, uint32_t leader, GHashTable *by_symbol)
{
	const struct fit *fit = units->fit;
	const struct release_function *function = release_function(fit->release, leader);
	struct fit_unit unit = { .functions = g_array_new(false, false, sizeof(uint32_t)),
				 .leader = leader,
				 .bystanders = g_ptr_array_new() };

	gather(units, &unit, g_hash_table_lookup(by_symbol, function->symbol));
	g_ptr_array_add(unit.bystanders, NULL);
	g_array_append_val(units->all, unit);
	if (fit_needs(fit, leader)) {
		struct unit measured = measure_unit(units, &unit);

		g_array_append_val(units->workload->units, measured);
	}
}

static void add_units(struct fit_units *units)
{
	const struct fit *fit = units->fit;
	g_autoptr(GHashTable) by_symbol = NULL;
	g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(uint32_t));

	for (uint32_t i = 0; i < fit->release->functions->len; i++) {
		const struct release_function *function = release_function(fit->release, i);

		units->unit_of[i] = NONE;
		if (fit_needs(fit, i) || fit->functions[i].verdict == VERDICT_SPARE)
			g_array_append_val(wanted, i);
		if (g_str_has_suffix(function->symbol, ".cold"))
			g_hash_table_add(units->split,
					 g_strndup(function->symbol,
						   strlen(function->symbol) - strlen(".cold")));
	}
	by_symbol = functions_by_symbol(fit->release, wanted);
	g_array_sort_with_data(wanted, compare_functions, (void *)fit);
	for (guint i = 0; i < wanted->len; i++)
		if (units->unit_of[g_array_index(wanted, uint32_t, i)] == NONE)
			add_unit(units, g_array_index(wanted, uint32_t, i), by_symbol);
}

/* By unit of the workload. */
static uint32_t *count_functions_that_ran(const struct fit_units *units)
{
	uint32_t *counts = g_new0(uint32_t, units->workload->units->len + 1);

	for (uint32_t i = 0; i < units->fit->release->functions->len; i++)
		if (units->unit_of[i] < units->workload->units->len)
			counts[units->unit_of[i]] += fit_needs(units->fit, i);
	return counts;
}

/* What moves together need not run together, nor lie together before it is moved. */
static void add_carriers(struct fit_units *units)
{
	const struct fit *fit = units->fit;
	struct workload *workload = units->workload;
	g_autofree uint32_t *ran = count_functions_that_ran(units);

	units->bit_of = g_memdup2(units->unit_of, fit->release->functions->len * sizeof(uint32_t));
	for (guint i = 0; i < fit->carriers->len; i++) {
		struct carrier carrier = g_array_index(fit->carriers, struct carrier, i);
		const uint32_t function = carrier.unit, unit = units->unit_of[function];

		if (unit >= workload->units->len)
			continue;
		if (units->bit_of[function] == unit && fit->functions[function].first != ABSENT &&
		    ran[unit] > 1) {
			units->bit_of[function] = workload_bits(workload);
			workload->piece_count++;
		}
		carrier.unit = unit;
		g_array_append_val(units->carriers, carrier);
		carrier.unit = units->bit_of[function];
		if (carrier.unit != unit)
			g_array_append_val(units->carriers, carrier);
	}
}

static void add_calls_and_needs(struct fit_units *units)
{
	const struct fit *fit = units->fit;
	g_autoptr(GHashTable) runs = runs_by_module(fit->profile);

	for (guint i = 0; i < fit->calls->len; i++) {
		struct unit_call call = g_array_index(fit->calls, struct unit_call, i);

		call.caller = units->unit_of[call.caller];
		call.callee = units->unit_of[call.callee];
		if (call.caller != NONE && call.callee != NONE)
			g_array_append_val(units->workload->calls, call);
	}
	workload_add_needs(units->workload, fit->profile, runs, fit->modules,
			   &(struct carrying){ 0, fit->recorded_functions.of_function,
					       fit->recorded_functions.all->len, units->carriers });
}

static void unit_clear(void *pointer)
{
	struct fit_unit *unit = pointer;

	g_array_unref(unit->functions);
	g_ptr_array_unref(unit->bystanders);
}

struct fit_units *fit_units_new(const struct fit *fit, enum telling telling)
{
	struct fit_units *units = g_new(struct fit_units, 1);

	*units = (struct fit_units){
		.fit = fit,
		.telling = telling,
		.workload = workload_new(),
		.all = g_array_new(false, false, sizeof(struct fit_unit)),
		.unit_of = g_new0(uint32_t, fit->release->functions->len),
		.carriers = g_array_new(false, false, sizeof(struct carrier)),
		.offsets = g_new0(uint64_t, fit->release->functions->len),
		.split = g_hash_table_new_full(symbol_hash, g_str_equal, g_free, NULL),
	};
	g_array_set_clear_func(units->all, unit_clear);
	add_units(units);
	add_carriers(units);
	add_calls_and_needs(units);
	return units;
}

void fit_units_free(struct fit_units *units)
{
	if (!units)
		return;
	workload_free(units->workload);
	g_array_unref(units->all);
	g_free(units->unit_of);
	g_free(units->bit_of);
	g_array_unref(units->carriers);
	g_free(units->offsets);
	g_hash_table_unref(units->split);
	g_free(units);
}
