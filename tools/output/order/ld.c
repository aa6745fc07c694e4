/* SPDX-License-Identifier: MIT */
/*
 * GNU ld's script and its --section-ordering-file, which list sections alike.
 *
 * An order that is not fitted was recorded in one build and is for another,
 * where foo may be in .text.foo, .text.startup.foo or .text.foo.constprop.0. So
 * each function gets a pattern for every section that the compiler could have
 * given it. ld keeps patterns in order only if each has a *( ) of its own.
 */
#include <string.h>

#include "base/text.h"
#include "elf/link-map.h"
#include "output/order/order.h"

#define HUGE_PAGE "0x200000"

/* The rest of the default script's .text: leaving it out would make a second .text. */
static const char tail[] = "    *(.text.unlikely .text.*_unlikely .text.unlikely.*)\n"
			   "    *(.text.exit .text.exit.*)\n"
			   "    *(.text.startup .text.startup.*)\n"
			   "    *(.text.hot .text.hot.*)\n"
			   "    *(SORT(.text.sorted.*))\n"
			   "    *(.text .stub .text.* .gnu.linkonce.t.*)\n"
			   "    *(.gnu.warning)\n";

static const char before_fini[] = "  }\n"
				  "} INSERT BEFORE .fini;\n";

/*
 * .fini runs at every exit, and behind the cold code it costs a window of its own.
 * The default script takes its end for the end of the code, so that is said again.
 */
static const char after_fini[] =
	"    PROVIDE(__etext = .); PROVIDE(_etext = .); PROVIDE(etext = .);\n"
	"  }\n"
	"} INSERT AFTER .fini;\n";

/* Globs stay live inside quotes, and there is no way to write a quote. */
static void put_literal(GString *out, const char *text)
{
	while (*text) {
		size_t plain = 0;

		while (text[plain] && text[plain] != '*' && text[plain] != '?' &&
		       text[plain] != '[' && text[plain] != '"' && text[plain] != '\\' &&
		       !g_ascii_iscntrl(text[plain]))
			plain++;
		g_string_append_len(out, text, (gssize)plain);
		text += plain;
		if (*text == '*' || *text == '?' || *text == '[')
			g_string_append_printf(out, "[%c]", *text++);
		else if (*text && text++)
			g_string_append_c(out, '?');
	}
}

static void put_pattern(GString *out, const char *prefix, const char *name, const char *suffix)
{
	g_string_append(out, " *(\"");
	g_string_append(out, prefix);
	put_literal(out, name);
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
	for (size_t i = 0; section_prefixes[i]; i++) {
		put_pattern(out, section_prefixes[i], stem, "");
		if (i || !names_a_group(stem))
			put_pattern(out, section_prefixes[i], stem, ".*");
		else
			for (size_t j = 0; j < G_N_ELEMENTS(clones); j++)
				put_pattern(out, section_prefixes[i], stem, clones[j]);
	}
	if (symbol_is_static_initialiser(stem))
		put_pattern(out, ".text.startup", "", "");
	g_string_append_c(out, '\n');
}

static void put_guesses(GString *out, const struct placement *placement, GHashTable *listed)
{
	g_autoptr(GPtrArray) stems = placement_names(placement);

	for (guint i = 0; i < stems->len; i++)
		if (g_hash_table_add(listed, g_strdup(stems->pdata[i])))
			put_stem(out, stems->pdata[i]);
}

/* "dir/libz.a(crc32.o)" or "dir/crc32.o". ld would open a name that has no wildcard. */
static void put_object(GString *out, const char *object)
{
	g_autofree char *member = NULL;
	g_autofree char *path = object_split(object, &member);

	g_string_append(out, " \"*");
	if (!member) {
		put_literal(out, g_strdelimit(path, ":", '"'));
	} else {
		put_literal(out, strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
		g_string_append_c(out, ':');
		put_literal(out, member);
	}
	g_string_append_c(out, '"');
}

/* The names that make, CMake, Meson and libtool give to the object of a source. */
static void put_exclusions(GString *out, const char *const *sources)
{
	g_string_append(out, "EXCLUDE_FILE(");
	for (; *sources; sources++) {
		int stem = (int)(strrchr(*sources, '.') - *sources);

		g_string_append_printf(out, "\"%.*s.o\" \"*[-/]%.*s.o\" \"*%s.o\"%s", stem,
				       *sources, stem, *sources, *sources, sources[1] ? " " : ") ");
	}
}

static void put_section(GString *out, const struct placement *placement, const char *section)
{
	if (placement->object)
		put_object(out, placement->object);
	else
		g_string_append(out, " *");
	g_string_append_c(out, '(');
	if (placement->bystanders)
		put_exclusions(out, placement->bystanders);
	g_string_append_c(out, '"');
	put_literal(out, section);
	g_string_append(out, "\")");
}

void ld_put_section(GString *out, const char *object, const char *section)
{
	put_section(out, &(struct placement){ .object = object }, section);
}

static void put_sections(GString *out, const struct placement *placement, GHashTable *listed)
{
	g_autoptr(GPtrArray) sections = placement_sections(placement);
	g_autoptr(GString) line = g_string_new(NULL);

	if (placement->is_startup_file)
		g_string_append(line, " *crt1.o(.text) *crtbegin*.o(.text)");
	for (guint i = 0; !placement->is_startup_file && i < sections->len; i++)
		put_section(line, placement, sections->pdata[i]);
	if (g_hash_table_add(listed, g_strdup(line->str)))
		g_string_append_printf(out, "   %s\n", line->str);
}

static void put_placements(GString *out, const struct order *order)
{
	g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (guint i = 0; i < order->placements->len; i++) {
		const struct placement *placement = order_placement(order, i);

		if (i == order->hot_count && !placement->is_guess)
			g_string_append(out, "    /* Spares, which are not expected to run. */\n");
		if (placement->is_guess && (!i || !placement[-1].is_guess))
			g_string_append(out,
					"    /* Code that is likely to run in other work. */\n");
		(placement->is_exact ? put_sections : put_guesses)(out, placement, listed);
	}
}

static void put_header(GString *out, const struct order *order, const char *usage)
{
	g_autoptr(GString) module = g_string_new(NULL);

	text_append_printable(module, order->module);
	g_string_replace(module, "*/", "*\\/", 0);
	g_string_append_printf(
		out,
		SCRIPT_MAGIC " for %s: %s, by %s.\n"
			     " *\n"
			     " * Compile the release build with -ffunction-sections, and %s"
			     " */\n",
		module->str, COUNTED(order->hot_count, "function"), order->strategy, usage);
}

void output_ld(GString *out, const struct order *order)
{
	put_header(
		out, order,
		"link it with\n"
		" * -Wl,-T,THIS_FILE. Under -flto, pass -ffunction-sections to the link too.\n"
		" * This adds to GNU ld's default script; patterns that match nothing are harmless.\n");
	g_string_append_printf(out, "SECTIONS {\n  .text : %s{\n",
			       order->huge_pages ? "ALIGN(" HUGE_PAGE ") " : "");
	put_placements(out, order);
	if (order->huge_pages)
		g_string_append(out, "    . = ALIGN(" HUGE_PAGE ");\n");
	g_string_append(out, tail);
	g_string_append(out, order->fitted ? after_fini : before_fini);
}

void output_ld_ordering(GString *out, const struct order *order)
{
	put_header(out, order,
		   "link it with\n"
		   " * -Wl,--section-ordering-file,THIS_FILE, which needs a recent GNU ld.\n");
	g_string_append(out, ".text : {\n");
	put_placements(out, order);
	g_string_append(out, "}\n");
}
