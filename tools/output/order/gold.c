/* SPDX-License-Identifier: MIT */
/* gold's --section-ordering-file: a section on each line. Its globs are too slow for clones. */
#include <string.h>

#include "output/order/order.h"

/* A line that has any of "*?[" is a glob, and "?" then stands for what a line cannot hold. */
void gold_put_section(GString *out, const char *name, GHashTable *listed)
{
	/* Of two lines that are the same, the last would count. */
	if (!g_hash_table_add(listed, g_strdup(name)))
		return;
	for (; *name; name++) {
		if (strchr("*?[", *name))
			g_string_append_printf(out, "[%c]", *name);
		else
			g_string_append_c(out,
					  *name == '\\' || g_ascii_iscntrl(*name) ? '?' : *name);
	}
	g_string_append_c(out, '\n');
}

static void put_placements(GString *out, const struct order *order, guint first, guint end,
			   GHashTable *listed)
{
	for (guint i = first; i < end; i++) {
		const struct placement *placement = order_placement(order, i);
		g_autoptr(GPtrArray) sections = placement_sections(placement);

		for (guint j = 0; !placement->is_startup_file && j < sections->len; j++)
			if (strcmp(sections->pdata[j], ".text") != 0)
				gold_put_section(out, sections->pdata[j], listed);
	}
}

void output_gold(GString *out, const struct order *order)
{
	g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	put_placements(out, order, 0, order->hot_count, listed);
	/* gold cannot tell one object's .text from another's. The start-up files' come first. */
	g_string_append(out, ".text\n");
	put_placements(out, order, order->hot_count, order->placements->len, listed);
	/* Sections that no line matches would go in front. */
	g_string_append(out, ".text*\n");
}
