/* SPDX-License-Identifier: MIT */
#include "base/bitset.h"
#include "base/text.h"
#include "profile/fields.h"
#include "profile/format.h"

const char *const module_kind_names[] = { [MODULE_KIND_VIRTUAL] = "virtual",
					  [MODULE_KIND_LIBRARY] = "library",
					  [MODULE_KIND_EXECUTABLE] = "executable" };

const char *const recorder_names[] = { [RECORDER_HOOKS] = "hooks",
				       [RECORDER_JUMPS] = "jumps",
				       [RECORDER_CALLS] = "calls",
				       [RECORDER_TRAPS] = "traps",
				       [RECORDER_UNKNOWN] = "-" };

static int compare_times(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Functions refer to times by number, so that a new recording does not change every line. */
static GArray *put_times(GString *out, const struct profile *profile)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
	GArray *times = g_array_new(false, false, sizeof(uint64_t));

	for (guint i = 0; i < profile->functions->len; i++) {
		struct function *function = profile->functions->pdata[i];

		if (g_hash_table_add(seen, &function->since_ms))
			g_array_append_val(times, function->since_ms);
		if (g_hash_table_add(seen, &function->until_ms))
			g_array_append_val(times, function->until_ms);
	}
	g_array_sort(times, compare_times);
	for (guint i = 0; i < times->len; i++)
		g_string_append_printf(out, "time %u %" PRIu64 "\n", i,
				       g_array_index(times, uint64_t, i));
	return times;
}

static void put_time(GString *out, GArray *times, uint64_t time)
{
	guint index = 0;

	g_array_binary_search(times, &time, compare_times, &index);
	field_put_number(out, index);
}

static void put_function(GString *out, const struct function *function, GArray *times)
{
	g_string_append(out, "function");
	field_put_number(out, function->index);
	field_put_number(out, function->calls);
	field_put_number(out, function->hits);
	field_put_number(out, function->first);
	put_time(out, times, function->since_ms);
	put_time(out, times, function->until_ms);
	field_put_name(out, &function->name);
	g_string_append_c(out, '\n');
}

static void put_module(GString *out, const struct profile *profile, const struct module *module,
		       GArray *times)
{
	g_string_append_printf(out, "module %s", module_kind_names[module->kind]);
	field_put_text(out, module->name);
	g_string_append_c(out, '\n');
	for (guint i = 0; i < module->builds->len; i++) {
		const struct module_build *build =
			&g_array_index(module->builds, struct module_build, i);

		g_string_append(out, "build");
		field_put_text(out, build->id);
		field_put_number(out, build->last_run_ms);
		g_string_append_c(out, '\n');
	}
	for (guint i = 0; i < module->function_count; i++)
		put_function(out, profile->functions->pdata[module->first_function + i], times);
}

static void put_edge(GString *out, const struct call_edge *edge)
{
	g_string_append(out, "call");
	field_put_number(out, edge->caller->index);
	field_put_number(out, edge->callee->index);
	field_put_number(out, edge->count);
	g_string_append_c(out, '\n');
}

static void put_ranges(GString *out, const uint64_t *members, size_t bits)
{
	for (size_t end = 0, start; (start = bitset_next(members, bits, end, true)) < bits;) {
		end = bitset_next(members, bits, start, false);
		field_put_number(out, start);
		if (end - start > 1) {
			g_string_append_c(out, '-');
			text_append_number(out, end - 1);
		}
	}
	g_string_append_c(out, '\n');
}

static void put_seen(GString *out, const GPtrArray *functions, enum recorder recorder)
{
	g_autofree uint64_t *seen = bitset_new(functions->len);

	for (guint i = 0; i < functions->len; i++)
		if (((const struct function *)functions->pdata[i])->recorders &
		    RECORDER_BIT(recorder))
			bitset_add(seen, i);
	if (bitset_next(seen, functions->len, 0, true) >= functions->len)
		return;
	g_string_append_printf(out, "seen %s", recorder_names[recorder]);
	put_ranges(out, seen, functions->len);
}

static void put_set(GString *out, const struct function_set *set, size_t bits)
{
	g_string_append(out, "set");
	field_put_number(out, set->first_interval);
	field_put_number(out, set->intervals);
	put_ranges(out, set->members, bits);
}

static void put_run(GString *out, const struct run *run)
{
	g_string_append_printf(out, "run %016" PRIx64, run->id);
	field_put_number(out, run->weight);
	field_put_number(out, run->start_ms);
	field_put_number(out, run->interval_ms);
	field_put_number(out, run->intervals);
	g_string_append_printf(out, "\nhow %s %s %016" PRIx64 "\norder",
			       recorder_names[run->recorder],
			       run->attached ? "attached" : "started", run->work);
	for (guint i = 0; i < run->order->len; i++)
		field_put_number(out, ((const struct function *)run->order->pdata[i])->index);
	g_string_append_c(out, '\n');
	for (guint i = 0; i < run->sets->len; i++)
		put_set(out, &g_array_index(run->sets, struct function_set, i), run->order->len);
}

/* It names its function: a version that keeps the line unread may renumber those. */
static void put_blocks(GString *out, const struct function *function, const struct block_set *set)
{
	g_string_append(out, "blocks");
	field_put_text(out, function->module->name);
	field_put_text(out, function->name.symbol);
	g_string_append(out, function->name.local ? " local" : " global");
	if (function->name.local)
		field_put_text(out, function->name.file);
	g_string_append_printf(out, " %016" PRIx64, set->shape);
	field_put_number(out, set->last_run_ms);
	for (guint i = 0; i < set->blocks->len; i++) {
		field_put_number(out, g_array_index(set->blocks, struct block, i).id);
		field_put_number(out, g_array_index(set->blocks, struct block, i).position);
	}
	g_string_append_c(out, '\n');
}

static void put_all_blocks(GString *out, const struct profile *profile)
{
	for (guint i = 0; i < profile->functions->len; i++) {
		const struct function *function = profile->functions->pdata[i];

		for (guint j = 0; function->block_sets && j < function->block_sets->len; j++)
			put_blocks(out, function,
				   &g_array_index(function->block_sets, struct block_set, j));
	}
}

static void put_loss(GString *out, const struct loss *loss)
{
	g_string_append(out, "lost");
	field_put_number(out, loss->runs);
	field_put_number(out, loss->calls);
	field_put_text(out, loss->cause);
	g_string_append_c(out, '\n');
}

static void put_mark(GString *out, const struct mark *mark)
{
	g_string_append(out, "mark");
	field_put_number(out, mark->times);
	field_put_number(out, mark->functions);
	field_put_number(out, mark->interval);
	field_put_text(out, mark->name);
	g_string_append_c(out, '\n');
}

GString *profile_format(const struct profile *profile)
{
	GString *out = g_string_new(NULL);
	g_autoptr(GArray) times = NULL;
	guint sets = 0;

	g_string_append_printf(out, PROFILE_MAGIC " %d\nruns %" PRIu64 "\n", PROFILE_VERSION,
			       profile->run_count);
	if (profile->attached_count)
		g_string_append_printf(out, "attached %" PRIu64 "\n", profile->attached_count);
	for (guint i = 0; i < profile->losses->len; i++)
		put_loss(out, &g_array_index(profile->losses, struct loss, i));
	profile_for_each_mark(node, profile)
		put_mark(out, g_tree_node_value(node));
	times = put_times(out, profile);
	for (guint i = 0; i < profile->modules->len; i++)
		put_module(out, profile, profile->modules->pdata[i], times);
	for (enum recorder recorder = 0; recorder < RECORDER_UNKNOWN; recorder++)
		put_seen(out, profile->functions, recorder);
	for (guint i = 0; i < profile->edges->len; i++)
		put_edge(out, &g_array_index(profile->edges, struct call_edge, i));
	for (guint i = 0; i < profile->runs->len; i++) {
		put_run(out, profile->runs->pdata[i]);
		sets += ((const struct run *)profile->runs->pdata[i])->sets->len;
	}
	put_all_blocks(out, profile);
	for (guint i = 0; i < profile->other_lines->len; i++)
		g_string_append_printf(out, "%s\n", (const char *)profile->other_lines->pdata[i]);
	g_string_append_printf(out, "end %u %u %u %u %u\n", profile->modules->len,
			       profile->functions->len, profile->edges->len, profile->runs->len,
			       sets);
	return out;
}

bool profile_check_limits(const struct profile *profile, const GString *content, GError **error)
{
	return (profile->functions->len <= MAX_FUNCTIONS && content->len <= MAX_PROFILE_BYTES) ||
	       fail(error, "the profile would pass the limit of %s or 1 GiB",
		    COUNTED(MAX_FUNCTIONS, "function"));
}

bool profile_write(const struct profile *profile, const struct folder *folder, const char *name,
		   GError **error)
{
	g_autoptr(GString) content = profile_format(profile);

	return profile_check_limits(profile, content, error) &&
	       file_replace(folder, name, content, error);
}
