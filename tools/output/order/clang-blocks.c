/* SPDX-License-Identifier: MIT */
/*
 * "f SYMBOL" names a function, and "c ID..." the blocks that stay in it, in order.
 * clang moves the rest to SYMBOL.cold. It refuses a symbol or a block that comes
 * twice, and passes over an unknown one. So statics with one name share a list.
 */
#include "output/order/clang-blocks.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define FIRST_LINE "v1\n"

static bool can_write(const char *symbol)
{
	for (; *symbol; symbol++)
		if (*symbol == ' ' || g_ascii_iscntrl(*symbol))
			return false;
	return true;
}

static const char *symbol_of(const GArray *splits, guint index)
{
	return g_array_index(splits, struct split, index).function->name.symbol;
}

static int compare_splits(const void *a, const void *b)
{
	return strcmp(((const struct split *)a)->function->name.symbol,
		      ((const struct split *)b)->function->name.symbol);
}

static int compare_positions(const void *a, const void *b)
{
	return COMPARE(((const struct block *)a)->position, ((const struct block *)b)->position);
}

/* The compiler may know a function by any of its symbols. */
static bool put_symbols(GString *out, const struct function_name *name, GHashTable *listed)
{
	if (!can_write(name->symbol) || !g_hash_table_add(listed, (char *)name->symbol))
		return false;
	g_string_append_printf(out, "f %s", name->symbol);
	for (const char *const *alias = name->aliases; *alias; alias++)
		if (can_write(*alias) && g_hash_table_add(listed, (char *)*alias))
			g_string_append_printf(out, " %s", *alias);
	return true;
}

static void put_blocks(GString *out, GArray *blocks)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);

	g_array_sort(blocks, compare_positions);
	g_string_append(out, "\nc 0");
	for (guint i = 0; i < blocks->len; i++) {
		uint32_t id = g_array_index(blocks, struct block, i).id;

		if (id && g_hash_table_add(listed, GUINT_TO_POINTER(id)))
			g_string_append_printf(out, " %" PRIu32, id);
	}
	g_string_append_c(out, '\n');
}

void output_clang_blocks(GString *out, const GArray *splits)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(struct block));
	g_autoptr(GArray) sorted = g_array_copy((GArray *)splits);

	g_array_sort(sorted, compare_splits);
	g_string_append(out, FIRST_LINE);
	for (guint i = 0; i < sorted->len; i++) {
		const struct split *split = &g_array_index(sorted, struct split, i);

		g_array_append_vals(blocks, split->set->blocks->data, split->set->blocks->len);
		if (i + 1 < sorted->len && !strcmp(symbol_of(sorted, i), symbol_of(sorted, i + 1)))
			continue;
		if (put_symbols(out, &split->function->name, listed))
			put_blocks(out, blocks);
		g_array_set_size(blocks, 0);
	}
}

bool clang_blocks_is_list(const char *path)
{
	return file_starts_with(NULL, path, FIRST_LINE);
}
