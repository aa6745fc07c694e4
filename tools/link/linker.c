/* SPDX-License-Identifier: MIT */
#include "link/linker.h"

#include <string.h>

#include "link/copies.h"
#include "link/handover.h"
#include "link/markers.h"
#include "link/script.h"
#include "link/step.h"
#include "output/order/order.h"

#define HOT_TIERS 48

/* The names that more than one section has: in the whole link, or with `in_object`, in one object.
 */
static GHashTable *shared_names(const struct link_map *map, bool in_object)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GHashTable *shared = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < map->sections->len; i++) {
		const struct input_section *section = link_map_section(map->sections, i);
		const char *object = g_hash_table_lookup(seen, section->name);

		if (object && (!in_object || object == section->object))
			g_hash_table_add(shared, (char *)section->name);
		g_hash_table_insert(seen, (char *)section->name, (char *)section->object);
	}
	return shared;
}

static GPtrArray *no_new_names(const GArray *moves)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_set_size(names, (int)moves->len);
	return names;
}

/* It stays in its group, such as .text.startup, which may have an output section of its own. */
static char *unique_name(const char *name, guint number)
{
	return g_strdup_printf("%s" RENAMED_SECTION_MARK "%u", name, number);
}

static bool has_own_markers(const GArray *markers)
{
	for (guint i = 0; i < markers->len; i++)
		if (!marker_is_end_of_text(marker_at(markers, i)))
			return true;
	return false;
}

static bool object_exists(const char *object)
{
	g_autofree char *member = NULL;
	g_autofree char *path = object_split(object, &member);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void put_ld_pattern(GString *patterns, struct move *move, const char *new_name,
			   GHashTable *shared)
{
	const struct input_section *section = move->section;
	bool is_common = !new_name && section_is_common(section->name);
	bool needs_object =
		is_common || (!new_name && g_hash_table_contains(shared, section->name));

	if (needs_object && !object_exists(section->object)) {
		needs_object = false;
		move->obstacle = is_common ? OBSTACLE_LTO : OBSTACLE_NONE;
	}
	if (move->obstacle)
		return;
	ld_put_section(patterns, needs_object ? section->object : NULL,
		       new_name ? new_name : section->name);
	g_string_append_c(patterns, '\n');
}

static bool instruct_ld(const struct briefing *briefing, GError **error)
{
	const GArray *moves = briefing->moves;
	g_autoptr(GHashTable) shared = shared_names(briefing->map, false);
	g_autoptr(GHashTable) shared_in_object = shared_names(briefing->map, true);
	g_autoptr(GPtrArray) names = no_new_names(moves);
	g_autoptr(GString) patterns = g_string_new(NULL);

	for (guint i = 0; i < moves->len; i++)
		if (g_hash_table_contains(shared_in_object, move_at(moves, i)->section->name))
			names->pdata[i] = unique_name(move_at(moves, i)->section->name, i);
	if (!copies_rename(briefing->line, moves, names, briefing->scratch, error))
		return false;
	for (guint i = 0; i < moves->len; i++)
		put_ld_pattern(patterns, move_at(moves, i), names->pdata[i], shared);
	return script_insert_order(briefing->line,
				   &(struct script_edit){ briefing->verbose, patterns->str,
							  !has_own_markers(briefing->markers),
							  briefing->order_file },
				   error);
}

/* Functions of one name may move together, which saves copies, unless markers lie between. */
static bool instruct_gold(const struct briefing *briefing, GError **error)
{
	/* What no line matches would go in front. These keep the order of a plain link. */
	static const char rest[] =
		".text.unlikely*\n.text.exit*\n.text.startup*\n.text.hot*\n.text*\n";
	const GArray *moves = briefing->moves;
	g_autoptr(GHashTable) shared = shared_names(briefing->map, false);
	g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) names = no_new_names(moves);
	g_autoptr(GString) order = g_string_new(NULL);
	bool has_zones = has_own_markers(briefing->markers);

	for (guint i = 0; i < moves->len; i++) {
		const char *name = move_at(moves, i)->section->name;

		if (section_is_common(name) || (has_zones && g_hash_table_contains(shared, name)))
			names->pdata[i] = unique_name(name, i);
	}
	if (!copies_rename(briefing->line, moves, names, briefing->scratch, error))
		return false;
	for (guint i = 0; i < moves->len; i++)
		if (!move_at(moves, i)->obstacle)
			gold_put_section(order,
					 names->pdata[i] ? names->pdata[i] :
							   move_at(moves, i)->section->name,
					 listed);
	g_string_append(order, rest);
	line_add(briefing->line, "--section-ordering-file", briefing->order_file);
	return scratch_write(briefing->order_file, order, error);
}

static GHashTable *names_of_data(const struct outline *outline)
{
	GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < outline->symbols->len; i++) {
		const struct outline_symbol *symbol = outline_symbol(outline->symbols, i);

		if (!symbol->is_in_text && *symbol->section)
			g_hash_table_add(names, (char *)symbol->name);
	}
	return names;
}

/* lld moves all that has the name, and would move a variable too. */
static const char *symbol_for_lld(const struct move *move, GHashTable *data)
{
	const char *symbol = move->function ? move->function->symbol : move->label;
	const char *const *alias = move->function ? move->function->aliases : NULL;

	while (symbol && (g_hash_table_contains(data, symbol) || !lld_can_name(symbol)))
		symbol = alias ? *alias++ : NULL;
	return symbol;
}

static bool instruct_lld(const struct briefing *briefing, GError **error)
{
	g_autoptr(GHashTable) data = names_of_data(briefing->plain);
	g_autoptr(GString) order = g_string_new(NULL);

	for (guint i = 0; i < briefing->moves->len; i++) {
		struct move *move = move_at(briefing->moves, i);
		const char *symbol = symbol_for_lld(move, data);

		if (symbol)
			g_string_append_c(g_string_append(order, symbol), '\n');
		else
			move->obstacle = OBSTACLE_NO_SYMBOL;
	}
	line_add(briefing->line, "--symbol-ordering-file", briefing->order_file);
	line_add(briefing->line, "--no-warn-symbol-ordering", NULL);
	return scratch_write(briefing->order_file, order, error);
}

/*
 * mold takes no order. But it gathers sections by their names, sorts those, and
 * keeps the inputs' order within each. So the plan is cut into tiers.
 */
static bool instruct_mold(const struct briefing *briefing, GError **error)
{
	const GArray *moves = briefing->moves;
	g_autoptr(GPtrArray) names = no_new_names(moves);
	uint64_t hot_bytes = 0, tier_bytes = 0;
	guint tier = 0;

	for (guint i = 0; i < moves->len; i++)
		hot_bytes += move_at(moves, i)->is_hot ? move_at(moves, i)->section->size : 0;
	for (guint i = 0; i < moves->len; i++) {
		struct move *move = move_at(moves, i);

		if (i && (move->group != move_at(moves, i - 1)->group ||
			  (move->is_hot && tier_bytes > MAX(hot_bytes / HOT_TIERS, PAGE_BYTES)))) {
			tier++;
			tier_bytes = 0;
		}
		tier_bytes += move->section->size;
		if (move->function && strcmp(move->function->output_section, ".text") != 0)
			move->obstacle = OBSTACLE_OTHER_OUTPUT;
		else
			names->pdata[i] = g_strdup_printf(RENAMED_SECTION_MARK "%04u", tier);
	}
	return copies_rename(briefing->line, moves, names, briefing->scratch, error);
}

static const struct linker linkers[] = {
	{ "mold", instruct_mold, NULL, true },
	{ "LLD", instruct_lld, NULL, false },
	{ "GNU gold", instruct_gold, NULL, false },
	{ "GNU ld", instruct_ld, "--verbose", true },
};

const struct linker *linker_identify(const struct linker_line *line, char *const *environment,
				     GError **error)
{
	const char *command[] = { line->program, "--version", NULL, NULL };
	g_auto(Step) step = { 0 };

	/* gcc's collect2 chooses the linker by it. */
	for (guint i = 0; i < line->arguments->len; i++)
		if (g_str_has_prefix(line_argument(line, i)->words[0], "-fuse-ld="))
			command[2] = line_argument(line, i)->words[0];
	if (!step_run(&step, (char **)command, environment, true, error))
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(linkers); i++) {
		g_autofree char *pattern = g_strdup_printf("^[^(]*\\b%s ", linkers[i].name);

		if (g_regex_match_simple(pattern, step.output->str, G_REGEX_RAW, 0))
			return &linkers[i];
	}
	g_set_error(error, HOTORDER_ERROR, ERROR_FAILED,
		    "its linker is not GNU ld, gold, lld or mold");
	return NULL;
}
