/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "base/bitset.h"
#include "base/text.h"
#include "profile/fields.h"
#include "profile/format.h"

#define MAX_SETS_READ (8 * KEPT_SETS) /* a later version may keep more than we do */
#define MAX_NUMBER (UINT64_MAX - 1)

struct parser {
	struct reader reader;
	struct profile *profile;
	struct module *module;
	struct run *run;
	GArray *times;
	GArray *last_run_of_function; /* to notice a function that is twice in one order */
	GPtrArray *aliases;
	uint64_t version, sets;
	uint32_t seen_recorders;
	bool has_run_count, has_how, has_order, ended;
};

static uint64_t parse_index(struct reader *reader, const char *what, uint64_t count)
{
	uint64_t index = field_number(reader, what, MAX_NUMBER);

	if (index >= count)
		reader_fail(reader, "%s is %" PRIu64 ", which no earlier line defines", what,
			    index);
	return index;
}

static void expect_number(struct reader *reader, const char *what, uint64_t expected)
{
	uint64_t number = field_number(reader, what, MAX_NUMBER);

	if (number != expected)
		reader_fail(reader,
			    "%s is %" PRIu64 " instead of %" PRIu64 "; lines are lost or repeated",
			    what, number, expected);
}

static struct function *parse_function_number(struct parser *parser)
{
	uint64_t index =
		parse_index(&parser->reader, "a function", parser->profile->functions->len);

	return parser->reader.error ? NULL : parser->profile->functions->pdata[index];
}

static uint64_t parse_time_number(struct parser *parser)
{
	uint64_t index = parse_index(&parser->reader, "a time", parser->times->len);

	return parser->reader.error ? 0 : g_array_index(parser->times, uint64_t, index);
}

static void parse_runs(struct parser *parser)
{
	parser->profile->run_count =
		field_number(&parser->reader, "the number of runs", MAX_NUMBER);
	parser->has_run_count = true;
}

static void parse_attached(struct parser *parser)
{
	parser->profile->attached_count =
		field_number(&parser->reader, "the number of runs", MAX_NUMBER);
}

static void parse_lost(struct parser *parser)
{
	struct loss loss = { .runs = field_number(&parser->reader, "the number of runs",
						  MAX_NUMBER) };

	loss.calls = field_optional_number(&parser->reader, "the number of calls");
	loss.cause = field_text(&parser->reader, "the cause");
	profile_add_loss(parser->profile, loss);
}

static void parse_mark(struct parser *parser)
{
	struct mark mark = { .times = field_number(&parser->reader, "the number of times",
						   MAX_NUMBER) };

	mark.functions = field_number(&parser->reader, "the number of functions", MAX_NUMBER);
	mark.interval = field_number(&parser->reader, "the interval", MAX_NUMBER);
	mark.name = field_text(&parser->reader, "the name");
	profile_add_mark(parser->profile, mark);
}

static void parse_time(struct parser *parser)
{
	uint64_t time;

	expect_number(&parser->reader, "the time's number", parser->times->len);
	time = field_number(&parser->reader, "the time", MAX_TIME_MS);
	g_array_append_val(parser->times, time);
}

static void parse_module(struct parser *parser)
{
	for (enum module_kind kind = 0; kind < G_N_ELEMENTS(module_kind_names); kind++) {
		if (field_take_word(&parser->reader, module_kind_names[kind])) {
			parser->module = profile_module(
				parser->profile, field_text(&parser->reader, "the name"), kind);
			return;
		}
	}
	reader_fail(&parser->reader, "a module is an executable, a library or virtual");
}

static void parse_build(struct parser *parser)
{
	struct module_build build = { .id = field_text(&parser->reader, "the build ID") };

	build.last_run_ms = field_number(&parser->reader, "the time", MAX_TIME_MS);
	if (parser->module)
		profile_add_build(parser->profile, parser->module, build);
	else
		reader_fail(&parser->reader, "a build comes before any module");
}

static void parse_function(struct parser *parser)
{
	struct reader *reader = &parser->reader;
	struct function read = { .module = parser->module,
				 .index = parser->profile->functions->len };
	struct function *function;

	expect_number(reader, "the function's number", read.index);
	read.calls = field_optional_number(reader, "the number of calls");
	read.hits = field_optional_number(reader, "the number of hits");
	read.first = field_optional_number(reader, "the rank");
	read.since_ms = parse_time_number(parser);
	read.until_ms = parse_time_number(parser);
	read.name = field_name(reader, parser->aliases);
	if (parser->version == 1 && function_is_counted(&read))
		read.recorders =
			RECORDER_BIT(read.calls == ABSENT ? RECORDER_TRAPS : RECORDER_HOOKS);
	if (!parser->module)
		reader_fail(reader, "a function comes before any module");
	if (read.index == MAX_FUNCTIONS)
		reader_fail(reader, "it is past the limit of %s",
			    COUNTED(MAX_FUNCTIONS, "function"));
	if (reader->error)
		return;
	function = profile_function(parser->profile, parser->module, &read.name);
	read.name = function->name;
	if (function->index == read.index)
		*function = read;
	else
		reader_fail(reader, "%.80s is listed twice", read.name.symbol);
}

static enum recorder parse_recorder(struct reader *reader, enum recorder last)
{
	for (enum recorder recorder = 0; recorder <= last; recorder++)
		if (field_take_word(reader, recorder_names[recorder]))
			return recorder;
	reader_fail(reader, "a recorder is hooks, jumps, calls or traps");
	return last;
}

static void parse_seen(struct parser *parser)
{
	struct reader *reader = &parser->reader;
	GPtrArray *functions = parser->profile->functions;
	uint32_t bit = RECORDER_BIT(parse_recorder(reader, RECORDER_TRAPS));

	if (parser->seen_recorders & bit)
		reader_fail(reader, "a recorder has a second \"seen\" line");
	parser->seen_recorders |= bit;
	for (uint64_t next = 0, first, last; reader_has_field(reader); next = last + 1) {
		field_range(reader, functions->len, &first, &last);
		if (first < next)
			reader_fail(reader, "the functions are out of order");
		while (!reader->error && first <= last)
			((struct function *)functions->pdata[first++])->recorders |= bit;
	}
}

static void parse_call(struct parser *parser)
{
	struct call_edge edge = { .caller = parse_function_number(parser) };

	edge.callee = parse_function_number(parser);
	edge.count = field_optional_number(&parser->reader, "the count");
	if (!parser->reader.error)
		profile_add_edge(parser->profile, edge);
}

static void parse_run(struct parser *parser)
{
	struct reader *reader = &parser->reader;
	struct run run = { .id = field_hex(reader, "the run's ID"), .recorder = RECORDER_UNKNOWN };

	run.weight = field_number(reader, "the weight", MAX_RUN_WEIGHT);
	run.start_ms = field_number(reader, "the start", MAX_TIME_MS);
	run.interval_ms = field_number(reader, "the interval", UINT32_MAX);
	run.intervals = field_number(reader, "the number of intervals", MAX_NUMBER);
	if (!run.weight)
		reader_fail(reader, "the weight is 0");
	if (parser->run && !parser->has_order)
		reader_fail(reader, "the run before this one has no order");
	parser->run = profile_add_run(parser->profile, &run);
	parser->has_how = parser->has_order = false;
}

static void parse_how(struct parser *parser)
{
	struct reader *reader = &parser->reader;
	struct run *run = parser->run;

	if (!run || parser->has_order) {
		reader_fail(reader, "a \"how\" line does not follow its run");
		return;
	}
	parser->has_how = true;
	run->recorder = parse_recorder(reader, RECORDER_UNKNOWN);
	run->attached = field_take_word(reader, "attached");
	if (!run->attached && !field_take_word(reader, "started"))
		reader_fail(reader, "a run is started or attached");
	run->work = field_hex(reader, "the work");
}

static void parse_order(struct parser *parser)
{
	if (!parser->run || parser->has_order)
		reader_fail(&parser->reader, "an order does not follow its run");
	if (parser->version > 1 && !parser->has_how)
		reader_fail(&parser->reader, "the run has no \"how\" line");
	parser->has_order = true;
	g_array_set_size(parser->last_run_of_function, parser->profile->functions->len);
	while (reader_has_field(&parser->reader)) {
		uint64_t index =
			parse_index(&parser->reader, "a function", parser->profile->functions->len);
		guint *last_run;

		if (parser->reader.error)
			return;
		last_run = &g_array_index(parser->last_run_of_function, guint, index);
		if (*last_run == parser->profile->runs->len)
			reader_fail(&parser->reader, "function %" PRIu64 " is in the order twice",
				    index);
		*last_run = parser->profile->runs->len;
		g_ptr_array_add(parser->run->order, parser->profile->functions->pdata[index]);
	}
}

static void parse_set(struct parser *parser)
{
	struct reader *reader = &parser->reader;
	struct function_set set = { .first_interval =
					    field_number(reader, "the interval", MAX_NUMBER) };

	set.intervals = field_number(reader, "the number of intervals", MAX_NUMBER);
	if (!parser->has_order)
		reader_fail(reader, "a set does not follow its run's order");
	else if (parser->run->sets->len == MAX_SETS_READ)
		reader_fail(reader, "the run is past the limit of %d sets", MAX_SETS_READ);
	if (reader->error)
		return;
	set.members = bitset_new(parser->run->order->len);
	g_array_append_val(parser->run->sets, set);
	parser->sets++;
	for (uint64_t next = 0, first, last; reader_has_field(reader); next = last + 1) {
		field_range(reader, parser->run->order->len, &first, &last);
		if (first < next)
			reader_fail(reader, "the members of a set are out of order");
		while (!reader->error && first <= last)
			bitset_add(set.members, first++);
	}
}

static struct function *parse_function_identity(struct parser *parser)
{
	struct reader *reader = &parser->reader;
	const struct module *module = g_hash_table_lookup(parser->profile->modules_by_name,
							  field_text(reader, "the module"));
	struct function_name name = { .symbol = field_text(reader, "the symbol") };
	struct function *function;

	name.local = field_take_word(reader, "local");
	if (!name.local && !field_take_word(reader, "global"))
		reader_fail(reader, "a function is local or global");
	if (name.local && !field_take_word(reader, "-"))
		name.file = field_text(reader, "the file");
	function = module ? profile_find_function(parser->profile, module, &name) : NULL;
	if (!function)
		reader_fail(reader, "%.80s has blocks, but no earlier line defines it",
			    name.symbol);
	return function;
}

static void parse_blocks(struct parser *parser)
{
	struct reader *reader = &parser->reader;
	struct function *function = parse_function_identity(parser);
	g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(struct block));
	struct block_set set = { .shape = field_hex(reader, "the shape"), .blocks = blocks };

	set.last_run_ms = field_number(reader, "the time", MAX_TIME_MS);
	do {
		struct block block = { (uint32_t)field_number(reader, "a block", UINT32_MAX), 0 };

		block.position = (uint32_t)field_number(reader, "a block's place", UINT32_MAX);
		g_array_append_val(blocks, block);
	} while (reader_has_field(reader));
	if (!reader->error)
		function_add_blocks(function, &set);
}

static bool has_all_recorders(const struct profile *profile)
{
	uint64_t attached = 0;

	for (guint i = 0; i < profile->functions->len; i++) {
		const struct function *function = profile->functions->pdata[i];

		if (function_is_counted(function) && !function->recorders)
			return false;
	}
	for (guint i = 0; i < profile->runs->len; i++)
		attached += ((const struct run *)profile->runs->pdata[i])->attached;
	return attached <= profile->attached_count;
}

static void parse_end(struct parser *parser)
{
	const struct profile *profile = parser->profile;

	expect_number(&parser->reader, "the number of modules", profile->modules->len);
	expect_number(&parser->reader, "the number of functions", profile->functions->len);
	expect_number(&parser->reader, "the number of calls", profile->edges->len);
	expect_number(&parser->reader, "the number of runs", profile->runs->len);
	expect_number(&parser->reader, "the number of sets", parser->sets);
	if (!parser->has_run_count || (parser->run && !parser->has_order))
		reader_fail(&parser->reader, "the \"runs\" line or the last order is lost");
	if (!has_all_recorders(profile))
		reader_fail(&parser->reader, "a \"seen\" or \"attached\" line is lost");
	parser->ended = true;
}

static void keep_unknown_line(struct parser *parser)
{
	const char *line = parser->reader.rest;
	size_t kind_length = strspn(line, G_CSET_a_2_z G_CSET_DIGITS "-_");

	if (g_str_has_prefix(line, PROFILE_MAGIC))
		reader_fail(&parser->reader,
			    "a second profile starts here; pass each with its own -i");
	else if (*line != '#' && (!g_ascii_islower(*line) || !strchr(" \t", line[kind_length])))
		reader_fail(&parser->reader, "\"%.40s\" is not a line of a profile", line);
	else
		profile_add_line(parser->profile, line);
}

static void parse_line(struct parser *parser)
{
	static const struct {
		const char *word;
		void (*parse)(struct parser *parser);
	} kinds[] = { { "call", parse_call },	  { "function", parse_function },
		      { "set", parse_set },	  { "order", parse_order },
		      { "run", parse_run },	  { "time", parse_time },
		      { "module", parse_module }, { "build", parse_build },
		      { "runs", parse_runs },	  { "lost", parse_lost },
		      { "mark", parse_mark },	  { "end", parse_end },
		      { "blocks", parse_blocks }, { "how", parse_how },
		      { "seen", parse_seen },	  { "attached", parse_attached } };

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		if (!field_take_word(&parser->reader, kinds[i].word))
			continue;
		if (parser->ended)
			reader_fail(&parser->reader, "a \"%s\" line follows the end",
				    kinds[i].word);
		kinds[i].parse(parser);
		reader_end_line(&parser->reader);
		return;
	}
	keep_unknown_line(parser);
}

static bool parse_header(struct parser *parser, GError **error)
{
	struct reader *reader = &parser->reader;
	bool is_utf16 = g_str_has_prefix(reader->next_line, "\xff\xfe") ||
			g_str_has_prefix(reader->next_line, "\xfe\xff");
	uint64_t version;

	if (!reader_next_line(reader) || !field_take_word(reader, "hotorder") ||
	    !field_take_word(reader, "profile")) {
		g_clear_error(&reader->error);
		return fail(error,
			    is_utf16 ? "%s is in UTF-16; save it as UTF-8" :
				       "%s is not a hotorder profile",
			    reader->path);
	}
	version = parser->version = field_number(reader, "the version", MAX_NUMBER);
	if (version > PROFILE_VERSION)
		return fail(error,
			    "%s has format version %" PRIu64
			    ", newer than this hotorder's %d; upgrade hotorder",
			    reader->path, version, PROFILE_VERSION);
	if (!version)
		reader_fail(reader, "there is no format version 0");
	reader_end_line(reader);
	return reader_finish(reader, error);
}

struct profile *profile_parse(GString *content, const char *path, GError **error)
{
	g_autoptr(Profile) profile = profile_new();
	g_autoptr(GArray) times = g_array_new(false, false, sizeof(uint64_t));
	g_autoptr(GArray) last_runs = g_array_new(false, true, sizeof(guint));
	g_autoptr(GPtrArray) aliases = g_ptr_array_new();
	struct parser parser = { .profile = profile,
				 .times = times,
				 .last_run_of_function = last_runs,
				 .aliases = aliases };

	reader_init(&parser.reader, path, content);
	if (!parse_header(&parser, error))
		return NULL;
	while (reader_next_line(&parser.reader))
		parse_line(&parser);
	if (!parser.ended)
		reader_fail(&parser.reader, "the file is cut short: it has no \"end\" line");
	if (!reader_finish(&parser.reader, error))
		return NULL;
	profile_normalise(profile);
	return g_steal_pointer(&profile);
}

struct profile *profile_read(const struct folder *folder, const char *name, GError **error)
{
	g_autoptr(GString) content = file_read(folder, name, MAX_PROFILE_BYTES, error);
	g_autofree char *path = folder_path(folder, name);

	return content ? profile_parse(content, path, error) : NULL;
}
