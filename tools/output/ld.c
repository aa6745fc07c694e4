/* SPDX-License-Identifier: MIT */
/*
 * A GNU ld script.
 *
 * The order was recorded in one build and is for another, where foo may be in
 * .text.foo, .text.startup.foo or .text.foo.constprop.0. So each function gets
 * a pattern for every section that the compiler could have given it, except
 * .text.unlikely.foo, which holds the part of it that is not expected to run.
 * ld keeps patterns in order only if each has a *( ) of its own.
 */
#include <string.h>

#include "base/text.h"
#include "output/order.h"
#include "profile/directory.h"

static const char *const prefixes[] = { ".text.", ".text.hot.", ".text.startup.", ".text.exit." };

/* The rest of the default script's .text: leaving it out would make a second .text. */
static const char tail[] = "    *(.text.unlikely .text.*_unlikely .text.unlikely.*)\n"
			   "    *(.text.exit .text.exit.*)\n"
			   "    *(.text.startup .text.startup.*)\n"
			   "    *(.text.hot .text.hot.*)\n"
			   "    *(SORT(.text.sorted.*))\n"
			   "    *(.text .stub .text.* .gnu.linkonce.t.*)\n"
			   "    *(.gnu.warning)\n"
			   "  }\n"
			   "} INSERT BEFORE .fini;\n";

/* Globs stay live inside quotes, and there is no way to write a quote. */
static void put_pattern(GString *out, const char *prefix, const char *name, const char *suffix)
{
	g_string_append(out, " *(\"");
	g_string_append(out, prefix);
	for (; *name; name++) {
		if (*name == '*' || *name == '?' || *name == '[')
			g_string_append_printf(out, "[%c]", *name);
		else if (*name == '"' || *name == '\\' || g_ascii_iscntrl(*name))
			g_string_append_c(out, '?');
		else
			g_string_append_c(out, *name);
	}
	g_string_append(out, suffix);
	g_string_append(out, "\")");
}

/* For a function called "exit", ".text.exit.*" would take every destructor. */
static bool names_a_group(const char *stem)
{
	static const char *const groups[] = { "hot",   "startup", "exit", "unlikely",
					      "split", "sorted",  NULL };

	return g_strv_contains(groups, stem);
}

static void put_stem(GString *out, const char *stem)
{
	static const char *const clones[] = { ".isra.*",     ".constprop.*", ".part.*",
					      ".lto_priv.*", ".llvm.*",	     ".[0-9]*" };

	g_string_append(out, "   ");
	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
		put_pattern(out, prefixes[i], stem, "");
		if (i || !names_a_group(stem))
			put_pattern(out, prefixes[i], stem, ".*");
		else
			for (size_t j = 0; j < G_N_ELEMENTS(clones); j++)
				put_pattern(out, prefixes[i], stem, clones[j]);
	}
	/* clang puts all static initialisers in one section. */
	if (g_str_has_prefix(stem, "_GLOBAL__sub_I") ||
	    g_str_has_prefix(stem, "__cxx_global_var_init"))
		put_pattern(out, ".text.startup", "", "");
	g_string_append_c(out, '\n');
}

static void put_function(GString *out, const struct function *function, GHashTable *listed)
{
	g_autoptr(GPtrArray) stems = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(stems, symbol_stem(function->name.symbol));
	for (const char *const *alias = function->name.aliases; *alias; alias++)
		g_ptr_array_add(stems, symbol_stem(*alias));
	symbol_add_variants(stems->pdata[0], stems);
	for (guint i = 0; i < stems->len; i++)
		if (g_hash_table_add(listed, g_strdup(stems->pdata[i])))
			put_stem(out, stems->pdata[i]);
}

static void put_header(GString *out, const struct order *order)
{
	g_autoptr(GString) module = g_string_new(NULL);

	text_append_printable(module, order->module);
	g_string_replace(module, "*/", "*\\/", 0);
	g_string_append_printf(
		out,
		SCRIPT_MAGIC
		" for %s: %s, by %s.\n"
		" *\n"
		" * Compile the release build with -ffunction-sections, and link it with\n"
		" * -Wl,-T,THIS_FILE. Under -flto, pass -ffunction-sections to the link too.\n"
		" * This adds to GNU ld's default script; patterns that match nothing are harmless.\n"
		" */\n"
		"SECTIONS {\n"
		"  .text : {\n",
		module->str, COUNTED(order->functions->len, "function"), order->strategy);
}

void output_ld(GString *out, const struct order *order)
{
	g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	put_header(out, order);
	for (guint i = 0; i < order->functions->len; i++)
		put_function(out, order->functions->pdata[i], listed);
	g_string_append(out, tail);
}
