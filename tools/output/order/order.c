/* SPDX-License-Identifier: MIT */
/* What the linker formats share: the way from a symbol to its section. */
#include "output/order/order.h"

#include <string.h>

/* Not .text.unlikely.: that of foo usually holds the part of it that is not expected to run. */
const char *const section_prefixes[] = { ".text.", ".text.hot.", ".text.startup.", ".text.exit.",
					 NULL };

void order_init(struct order *order, const char *module, const struct strategy *strategy)
{
	*order = (struct order){ .module = module,
				 .strategy = strategy->name,
				 .placements = g_array_new(false, false, sizeof(struct placement)),
				 .calls = g_array_new(false, false, sizeof(struct order_call)) };
}

void order_clear(struct order *order)
{
	g_clear_pointer(&order->placements, g_array_unref);
	g_clear_pointer(&order->calls, g_array_unref);
}

void order_add_functions(struct order *order, const GPtrArray *functions, const GArray *units)
{
	for (guint i = 0; i < units->len; i++) {
		const struct function *function =
			functions->pdata[g_array_index(units, uint32_t, i)];
		struct placement placement = { .symbol = function->name.symbol,
					       .aliases = function->name.aliases,
					       .hits = count_or_zero(function->hits),
					       .calls = count_or_zero(function->calls),
					       .is_exact = function_is_exact(function) };

		placement.is_startup_file =
			placement.is_exact && symbol_is_startup_code(placement.symbol);
		g_array_append_val(order->placements, placement);
	}
	order->hot_count = order->placements->len;
}

void order_add_calls(struct order *order, const struct workload *workload, const GPtrArray *symbols)
{
	g_autoptr(GArray) calls = calls_between_units(workload);

	for (guint i = 0; i < calls->len; i++) {
		const struct unit_call *call = &g_array_index(calls, struct unit_call, i);
		struct order_call named = { symbols->pdata[call->caller],
					    symbols->pdata[call->callee], call->count };

		g_array_append_val(order->calls, named);
	}
}

static void add_placement(struct order *order, const struct fit_units *units, uint32_t index)
{
	const struct fit_unit *unit = fit_unit_at(units, index);
	const struct release_function *function =
		release_function(units->fit->release, unit->leader);

	struct placement placement = {
		.symbol = function->symbol,
		.aliases = function->aliases,
		.section = unit->section,
		.object = unit->object,
		.bystanders =
			unit->bystanders->len > 1 ? (const char **)unit->bystanders->pdata : NULL,
		.is_whole = !g_hash_table_contains(units->split, function->symbol),
		.is_exact = true,
		.is_startup_file = function->is_startup_code,
	};

	for (const char *const *alias = function->aliases; *alias; alias++)
		placement.is_whole &= !g_hash_table_contains(units->split, *alias);
	if (index < units->workload->units->len) {
		placement.hits = workload_unit(units->workload, index)->hits;
		placement.calls = workload_unit(units->workload, index)->calls;
	}
	g_array_append_val(order->placements, placement);
}

static void add_likely(struct order *order, const struct release *release, const GArray *functions)
{
	for (guint i = 0; i < functions->len; i++) {
		const struct release_function *function =
			release_function(release, g_array_index(functions, uint32_t, i));
		struct placement placement = { .symbol = function->symbol,
					       .aliases = function->aliases,
					       .section = function->section ?
								  function->section->name :
								  NULL,
					       .is_exact = true,
					       .is_guess = true,
					       .is_local_guess = function->is_local };

		if (!placement.section || !section_is_common(placement.section))
			g_array_append_val(order->placements, placement);
	}
}

void order_add_fitted(struct order *order, const struct arrangement *arrangement, bool with_calls)
{
	const struct fit_units *units = arrangement->units;
	const GArray *sequence = arrangement->sequence;
	g_autoptr(GPtrArray) symbols = g_ptr_array_new();

	order->fitted = true;
	order->hot_count = sequence->len;
	for (uint32_t i = 0; i < units->all->len; i++) {
		uint32_t leader = fit_unit_at(units, i)->leader;

		add_placement(order, units,
			      i < sequence->len ? g_array_index(sequence, uint32_t, i) : i);
		g_ptr_array_add(symbols,
				(char *)release_function(units->fit->release, leader)->symbol);
	}
	for (size_t tier = 0; tier < LIKELY_TIERS; tier++)
		add_likely(order, units->fit->release, arrangement->likely[tier]);
	if (with_calls)
		order_add_calls(order, units->workload, symbols);
}

GPtrArray *placement_names(const struct placement *placement)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	char *(*spell)(const char *) = placement->is_exact ? g_strdup : symbol_stem;

	g_ptr_array_add(names, spell(placement->symbol));
	for (const char *const *alias = placement->aliases; *alias; alias++)
		g_ptr_array_add(names, spell(*alias));
	if (!placement->is_exact)
		symbol_add_variants(names->pdata[0], names);
	return names;
}

static void add_sections(GPtrArray *sections, const char *name, bool is_whole)
{
	if (g_str_has_suffix(name, ".cold")) {
		int length = (int)(strlen(name) - strlen(".cold"));

		g_ptr_array_add(sections, g_strdup_printf(".text.unlikely.%.*s", length, name));
		g_ptr_array_add(sections, g_strdup_printf(".text.split.%.*s", length, name));
		return;
	}
	for (const char *const *prefix = section_prefixes; *prefix; prefix++)
		g_ptr_array_add(sections, g_strconcat(*prefix, name, NULL));
	if (is_whole)
		g_ptr_array_add(sections, g_strconcat(".text.unlikely.", name, NULL));
	if (symbol_is_static_initialiser(name))
		g_ptr_array_add(sections, g_strdup(".text.startup"));
}

GPtrArray *placement_sections(const struct placement *placement)
{
	GPtrArray *sections = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) names = placement_names(placement);

	if (placement->section)
		g_ptr_array_add(sections, g_strdup(placement->section));
	for (guint i = 0; !placement->section && i < names->len; i++) {
		if (placement->is_guess)
			g_ptr_array_add(sections,
					g_strconcat(*section_prefixes, names->pdata[i], NULL));
		else
			add_sections(sections, names->pdata[i], placement->is_whole);
	}
	return sections;
}
