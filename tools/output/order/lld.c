/* SPDX-License-Identifier: MIT */
/* lld's --symbol-ordering-file and --call-graph-ordering-file. Neither has a way to quote. */
#include <string.h>

#include "output/order/order.h"

static bool can_write(const char *symbol, bool spaces)
{
	if (*symbol == '#' || *symbol == ' ' || g_str_has_suffix(symbol, " "))
		return false;
	for (; *symbol; symbol++)
		if (g_ascii_iscntrl(*symbol) || (*symbol == ' ' && !spaces))
			return false;
	return true;
}

bool lld_can_name(const char *symbol)
{
	return can_write(symbol, true);
}

/*
 * lld warns of a symbol that is listed twice, or whose name a shared library or a discarded
 * section has too. A guess is not worth that. Any one symbol of a section moves it.
 */
void output_lld(GString *out, const struct order *order)
{
	g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (guint i = 0; i < order->placements->len; i++) {
		const struct placement *placement = order_placement(order, i);
		g_autoptr(GPtrArray) names = placement_names(placement);

		for (guint j = 0; j < (placement->is_exact ? 1 : names->len); j++) {
			const char *name = names->pdata[j];

			if (!placement->is_local_guess && lld_can_name(name) &&
			    g_hash_table_add(listed, g_strdup(name)))
				g_string_append_printf(out, "%s\n", name);
		}
	}
}

static void put_call(GString *out, const struct order_call *call, GHashTable *listed)
{
	if (!can_write(call->caller, false) || !can_write(call->callee, false))
		return;
	g_string_append_printf(out, "%s %s %" PRIu64 "\n", call->caller, call->callee, call->count);
	g_hash_table_add(listed, (char *)call->caller);
	g_hash_table_add(listed, (char *)call->callee);
}

void output_lld_callgraph(GString *out, const struct order *order)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < order->calls->len; i++)
		put_call(out, &g_array_index(order->calls, struct order_call, i), listed);
	/* lld moves only what is in its graph, so a function with no edge gets one to itself. */
	for (guint i = 0; i < order->hot_count; i++) {
		const struct placement *placement = order_placement(order, i);

		if (!placement->is_startup_file &&
		    !g_hash_table_contains(listed, placement->symbol))
			put_call(out,
				 &(struct order_call){ placement->symbol, placement->symbol,
						       MAX(placement->calls, 1) },
				 listed);
	}
}
