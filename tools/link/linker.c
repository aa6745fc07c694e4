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
#define MAX_PASSENGER_BYTES PAGE_BYTES /* of namesakes that may move along, which saves a copy */
#define PASSENGER_SHARE 32 /* all together may add no more than this part to the code that ran */

/* The sections that have one name. */
struct namesakes {
	const char *last_object;
	uint64_t bytes;
	bool share_an_object;
};

/* Of the names that the plan has. */
static GHashTable *find_namesakes(const struct briefing *briefing)
{
	GHashTable *by_name = g_hash_table_new_full(symbol_hash, g_str_equal, NULL, g_free);

	for (guint i = 0; i < briefing->moves->len; i++)
		g_hash_table_insert(by_name, (char *)move_at(briefing->moves, i)->section->name,
				    g_new0(struct namesakes, 1));
	for (guint i = 0; i < briefing->release->link_map->sections->len; i++) {
		const struct input_section *section =
			link_map_section(briefing->release->link_map->sections, i);
		struct namesakes *namesakes = g_hash_table_lookup(by_name, section->name);

		if (!namesakes)
			continue;
		namesakes->share_an_object |= namesakes->last_object == section->object;
		namesakes->last_object = section->object;
		namesakes->bytes += section->size;
	}
	return by_name;
}

static const struct namesakes *namesakes_of(GHashTable *by_name, const struct move *move)
{
	return g_hash_table_lookup(by_name, move->section->name);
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

/* Whether there is large code, and no script has said where any of it goes. */
static bool has_loose_large_code(const struct release *release)
{
	bool has_any = false;

	for (uint32_t i = 0; i < release->functions->len; i++) {
		const struct release_function *function = release_function(release, i);

		if (!function->section || !section_is_large(function->section->name))
			continue;
		if (strcmp(function->section->name, function->output_section) != 0)
			return false;
		has_any = true;
	}
	return has_any;
}

static void put_ld_pattern(GString *patterns, struct move *move, const char *new_name,
			   GHashTable *by_name)
{
	const struct input_section *section = move->section;
	bool is_common = !new_name && section_is_common(section->name);
	bool needs_object =
		is_common || (!new_name && namesakes_of(by_name, move)->bytes > section->size);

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
	g_autoptr(GHashTable) by_name = find_namesakes(briefing);
	g_autoptr(GPtrArray) names = no_new_names(moves);
	g_autoptr(GString) patterns = g_string_new(NULL), large_patterns = g_string_new(NULL);

	for (guint i = 0; i < moves->len; i++)
		if (namesakes_of(by_name, move_at(moves, i))->share_an_object)
			names->pdata[i] = unique_name(move_at(moves, i)->section->name, i);
	if (!copies_rename(briefing->line, moves, names, RENAME_SECTION, briefing->scratch, error))
		return false;
	for (guint i = 0; i < moves->len; i++)
		put_ld_pattern(section_is_large(move_at(moves, i)->section->name) ? large_patterns :
										    patterns,
			       move_at(moves, i), names->pdata[i], by_name);
	return script_insert_order(
		briefing->line,
		&(struct script_edit){
			.verbose = briefing->verbose,
			.patterns = patterns->str,
			.large_patterns = large_patterns->str,
			.may_gather_large_code = has_loose_large_code(briefing->release),
			.may_move_fini = !markers_has_own(briefing->markers),
			.path = briefing->order_file,
		},
		error);
}

static uint64_t hot_bytes_of(const GArray *moves)
{
	uint64_t bytes = 0;

	for (guint i = 0; i < moves->len; i++)
		bytes += move_at(moves, i)->is_hot ? move_at(moves, i)->section->size : 0;
	return bytes;
}

/* None may move along if markers could lie between. */
static uint64_t passengers_allowed(const struct briefing *briefing)
{
	const GArray *moves = briefing->moves;
	const uint64_t room = hot_bytes_of(moves) / PASSENGER_SHARE;
	uint64_t allowed = markers_has_own(briefing->markers) ? 0 : MAX_PASSENGER_BYTES;

	for (; allowed; allowed /= 2) {
		uint64_t bytes = 0;

		for (guint i = 0; i < moves->len; i++)
			if (move_at(moves, i)->is_hot &&
			    move_at(moves, i)->passenger_bytes <= allowed)
				bytes += move_at(moves, i)->passenger_bytes;
		if (bytes <= room)
			break;
	}
	return allowed;
}

static bool instruct_gold(const struct briefing *briefing, GError **error)
{
	/* What no line matches would go in front. These keep the order of a plain link. */
	static const char rest[] =
		".text.unlikely*\n.text.exit*\n.text.startup*\n.text.hot*\n.text*\n";
	const GArray *moves = briefing->moves;
	g_autoptr(GHashTable) by_name = find_namesakes(briefing);
	g_autoptr(GHashTable) listed =
		g_hash_table_new_full(symbol_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) names = no_new_names(moves);
	g_autoptr(GString) order = g_string_new(NULL);
	bool gathers = has_loose_large_code(briefing->release);
	uint64_t allowed;

	for (guint i = 0; i < moves->len; i++)
		move_at(moves, i)->passenger_bytes =
			namesakes_of(by_name, move_at(moves, i))->bytes -
			move_at(moves, i)->section->size;
	allowed = passengers_allowed(briefing);
	for (guint i = 0; i < moves->len; i++) {
		const struct move *move = move_at(moves, i);

		/* Only one name brings these into one output section, where they have no order. */
		if (gathers && section_is_large(move->section->name))
			names->pdata[i] = unique_name(LARGE_TEXT, move->group);
		else if (section_is_common(move->section->name) || move->passenger_bytes > allowed)
			names->pdata[i] = unique_name(move->section->name, i);
	}
	if (!copies_rename(briefing->line, moves, names, RENAME_SECTION, briefing->scratch, error))
		return false;
	for (guint i = 0; i < moves->len; i++) {
		struct move *move = move_at(moves, i);

		if (!section_is_common(move->section->name) &&
		    !(gathers && section_is_large(move->section->name)))
			move->obstacle = OBSTACLE_NONE;
		if (!move->obstacle)
			gold_put_section(order,
					 names->pdata[i] ? names->pdata[i] : move->section->name,
					 listed);
	}
	g_string_append(order, rest);
	line_add(briefing->line, "--section-ordering-file", briefing->order_file);
	return scratch_write(briefing->order_file, order, error);
}

static const char *symbol_of(const struct move *move)
{
	return move->function ? move->function->symbol : move->label;
}

/* All that lld would move for a symbol's name. */
struct bearers {
	uint64_t name_key, bytes;
	guint count;
	bool has_data;
};

/* It is not 0 if any other symbol has the name. */
static uint64_t passengers_of(const struct bearers *bearers, const struct move *move)
{
	if (bearers->count < 2)
		return 0;
	return bearers->bytes > move->section->size ? bearers->bytes - move->section->size : 1;
}

/* By move. */
static struct bearers *find_bearers(const struct briefing *briefing)
{
	struct bearers *all = g_new0(struct bearers, briefing->moves->len + 1);
	g_autoptr(GHashTable) by_key = g_hash_table_new(g_int64_hash, g_int64_equal);

	for (guint i = 0; i < briefing->moves->len; i++) {
		const char *name = symbol_of(move_at(briefing->moves, i));

		all[i].name_key = symbol_hash_64(name ? name : "");
		g_hash_table_add(by_key, &all[i]);
	}
	for (guint i = 0; i < briefing->plain->symbols->len; i++) {
		const struct outline_symbol *symbol = outline_symbol(briefing->plain->symbols, i);
		struct bearers *bearers = g_hash_table_lookup(by_key, &symbol->name_key);
		const struct input_section *section;

		if (!bearers || !*symbol->section)
			continue;
		bearers->count++;
		section = link_map_section_at(briefing->release->link_map, symbol->address);
		bearers->bytes += section ? section->size : 0;
		bearers->has_data |= !symbol->is_in_text;
	}
	for (guint i = 0; i < briefing->moves->len; i++)
		all[i] = *(struct bearers *)g_hash_table_lookup(by_key, &all[i]);
	return all;
}

/* lld orders only within an output section. This makes one, and leaves the layout to lld. */
static bool gather_large_code(const struct briefing *briefing, GError **error)
{
	g_autofree char *path = g_build_filename(briefing->scratch, "large", NULL);
	g_autoptr(GString) script =
		g_string_new("OVERWRITE_SECTIONS { " LARGE_TEXT RENAMED_SECTION_MARK
			     "0 : { *(" LARGE_TEXT ".*) } }\n");

	line_add(briefing->line, "-T", path);
	return scratch_write(path, script, error);
}

static bool instruct_lld(const struct briefing *briefing, GError **error)
{
	const GArray *moves = briefing->moves;
	g_autofree struct bearers *bearers = find_bearers(briefing);
	g_autofree bool *is_nameable = g_new(bool, moves->len + 1);
	g_autoptr(GPtrArray) names = no_new_names(moves);
	g_autoptr(GString) order = g_string_new(NULL);
	uint64_t allowed;

	for (guint i = 0; i < moves->len; i++)
		move_at(moves, i)->passenger_bytes = passengers_of(&bearers[i], move_at(moves, i));
	allowed = passengers_allowed(briefing);
	for (guint i = 0; i < moves->len; i++) {
		const struct move *move = move_at(moves, i);

		is_nameable[i] =
			symbol_of(move) && lld_can_name(symbol_of(move)) && !bearers[i].has_data;
		if (!is_nameable[i] || move->passenger_bytes > allowed)
			names->pdata[i] = unique_name("", i);
	}
	if (!copies_rename(briefing->line, moves, names, RENAME_ITS_SYMBOL, briefing->scratch,
			   error))
		return false;
	for (guint i = 0; i < moves->len; i++) {
		struct move *move = move_at(moves, i);
		const char *name = names->pdata[i] ? names->pdata[i] : symbol_of(move);
		bool is_usable = names->pdata[i] || is_nameable[i];

		move->obstacle = is_usable ? OBSTACLE_NONE : OBSTACLE_NO_SYMBOL;
		if (is_usable)
			g_string_append_c(g_string_append(order, name), '\n');
	}
	line_add(briefing->line, "--symbol-ordering-file", briefing->order_file);
	line_add(briefing->line, "--no-warn-symbol-ordering", NULL);
	if (has_loose_large_code(briefing->release) && !gather_large_code(briefing, error))
		return false;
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
	const uint64_t hot_bytes = hot_bytes_of(moves);
	uint64_t tier_bytes = 0;
	guint tier = 0;

	for (guint i = 0; i < moves->len; i++) {
		struct move *move = move_at(moves, i);

		if (i && (move->group != move_at(moves, i - 1)->group ||
			  (move->is_hot && tier_bytes > MAX(hot_bytes / HOT_TIERS, PAGE_BYTES)))) {
			tier++;
			tier_bytes = 0;
		}
		tier_bytes += move->section->size;
		if (section_is_large(move->section->name))
			names->pdata[i] =
				g_strdup_printf(RENAMED_SECTION_MARK "%04u" LARGE_TEXT, tier);
		else if (move->function && strcmp(move->function->output_section, ".text") != 0)
			move->obstacle = OBSTACLE_OTHER_OUTPUT;
		else
			names->pdata[i] = g_strdup_printf(RENAMED_SECTION_MARK "%04u", tier);
	}
	return copies_rename(briefing->line, moves, names, RENAME_SECTION, briefing->scratch,
			     error);
}

static const struct linker linkers[] = {
	{ "mold", instruct_mold, NULL, "2.1" }, /* glibc refuses what earlier ones pack */
	{ "LLD", instruct_lld, NULL, "15" },
	{ "GNU gold", instruct_gold, NULL, NULL },
	{ "GNU ld", instruct_ld, "--verbose", "2.38" },
};

/* The version is the first number after the name, and outside parentheses. */
static char *version_in(const char *banner, const struct linker *linker)
{
	g_autofree char *pattern =
		g_strdup_printf("%s (?:\\(.*?\\) )?(?:version )?([0-9.]+)", linker->name);
	g_auto(GStrv) parts = g_regex_split_simple(pattern, banner, G_REGEX_RAW, 0);

	return g_strdup(g_strv_length(parts) > 1 ? parts[1] : "0");
}

const struct linker *linker_identify(const struct linker_line *line, char *const *environment,
				     char **version, GError **error)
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

		if (!g_regex_match_simple(pattern, step.output->str, G_REGEX_RAW, 0))
			continue;
		*version = version_in(step.output->str, &linkers[i]);
		return &linkers[i];
	}
	g_set_error(error, HOTORDER_ERROR, ERROR_FAILED,
		    "its linker is not GNU ld, gold, lld or mold");
	return NULL;
}
