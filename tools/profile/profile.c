/* SPDX-License-Identifier: MIT */
#include "profile/profile.h"

#include <string.h>

#include "base/text.h"

static void module_free(void *pointer)
{
	struct module *module = pointer;

	g_array_unref(module->builds);
	g_free(module);
}

static void set_clear(void *set)
{
	g_free(((struct function_set *)set)->members);
}

void run_free(struct run *run)
{
	g_ptr_array_unref(run->order);
	g_array_unref(run->sets);
	g_free(run);
}

static const char *identifying_file(const struct function *function)
{
	return function->name.local ? function->name.file : NULL;
}

guint function_hash(const void *pointer)
{
	const struct function *function = pointer;
	const char *file = identifying_file(function);

	return symbol_hash(function->name.symbol) * 31 + (file ? symbol_hash(file) : 0) +
	       g_direct_hash(function->module);
}

int function_compare(const struct function *a, const struct function *b)
{
	int order = a->module == b->module ? 0 : strcmp(a->module->name, b->module->name);

	if (!order)
		order = strcmp(a->name.symbol, b->name.symbol);
	if (!order)
		order = COMPARE(a->name.local, b->name.local);
	return order ? order : g_strcmp0(identifying_file(a), identifying_file(b));
}

gboolean function_equal(const void *a, const void *b)
{
	return !function_compare(a, b);
}

static int compare_names(const void *a, const void *b, void *unused)
{
	(void)unused;
	return strcmp(a, b);
}

struct profile *profile_new(void)
{
	struct profile *profile = g_new0(struct profile, 1);

	profile->modules = g_ptr_array_new_with_free_func(module_free);
	profile->functions = g_ptr_array_new();
	profile->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
	profile->edges = g_array_new(false, false, sizeof(struct call_edge));
	profile->losses = g_array_new(false, false, sizeof(struct loss));
	profile->marks = g_tree_new_full(compare_names, NULL, NULL, g_free);
	profile->other_lines = g_ptr_array_new();
	profile->modules_by_name = g_hash_table_new(g_str_hash, g_str_equal);
	profile->function_index = g_hash_table_new(function_hash, function_equal);
	string_pool_init(&profile->pool);
	return profile;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	for (guint i = 0; i < profile->functions->len; i++)
		g_clear_pointer(&((struct function *)profile->functions->pdata[i])->block_sets,
				g_array_unref);
	g_hash_table_unref(profile->modules_by_name);
	g_hash_table_unref(profile->function_index);
	g_ptr_array_unref(profile->modules);
	g_ptr_array_unref(profile->functions);
	g_ptr_array_unref(profile->runs);
	g_array_unref(profile->edges);
	g_array_unref(profile->losses);
	g_tree_unref(profile->marks);
	g_ptr_array_unref(profile->other_lines);
	string_pool_clear(&profile->pool);
	arena_clear(&profile->function_memory);
	g_free(profile);
}

struct module *profile_module(struct profile *profile, const char *name, enum module_kind kind)
{
	struct module *module = g_hash_table_lookup(profile->modules_by_name, name);

	if (!module) {
		module = g_new0(struct module, 1);
		module->name = string_pool_add(&profile->pool, name);
		module->builds = g_array_new(false, false, sizeof(struct module_build));
		g_ptr_array_add(profile->modules, module);
		g_hash_table_insert(profile->modules_by_name, (char *)module->name, module);
	}
	module->kind = MAX(module->kind, kind);
	return module;
}

struct function *profile_find_function(const struct profile *profile, const struct module *module,
				       const struct function_name *name)
{
	struct function wanted = { .module = (struct module *)module, .name = *name };

	return g_hash_table_lookup(profile->function_index, &wanted);
}

struct function *profile_function(struct profile *profile, struct module *module,
				  const struct function_name *name)
{
	struct function *function = profile_find_function(profile, module, name);

	if (function)
		return function;
	function = arena_take(&profile->function_memory, sizeof(*function));
	*function = (struct function){ .module = module,
				       .name = function_name_copy(name, &profile->pool),
				       .calls = ABSENT,
				       .hits = ABSENT,
				       .first = ABSENT,
				       .since_ms = ABSENT,
				       .index = profile->functions->len };
	g_ptr_array_add(profile->functions, function);
	g_hash_table_add(profile->function_index, function);
	return function;
}

static int compare_builds(const void *left, const void *right)
{
	const struct module_build *a = left, *b = right;

	return a->last_run_ms != b->last_run_ms ? COMPARE(b->last_run_ms, a->last_run_ms) :
						  strcmp(a->id, b->id);
}

void profile_add_build(struct profile *profile, struct module *module, struct module_build build)
{
	build.id = string_pool_share(&profile->pool, build.id);
	for (guint i = 0; i < module->builds->len; i++) {
		const struct module_build *known =
			&g_array_index(module->builds, struct module_build, i);

		if (known->id == build.id) {
			build.last_run_ms = MAX(build.last_run_ms, known->last_run_ms);
			g_array_remove_index(module->builds, i);
			break;
		}
	}
	g_array_append_val(module->builds, build);
	g_array_sort(module->builds, compare_builds);
	g_array_set_size(module->builds, MIN(module->builds->len, KEPT_BUILDS));
}

static int compare_blocks(const void *left, const void *right)
{
	const struct block *a = left, *b = right;

	return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->position, b->position);
}

static void sort_blocks(struct block_set *set)
{
	struct block *blocks = (struct block *)set->blocks->data;
	guint kept = 0;

	g_array_sort(set->blocks, compare_blocks);
	for (guint i = 0; i < set->blocks->len; i++)
		if (!kept || blocks[kept - 1].id != blocks[i].id)
			blocks[kept++] = blocks[i];
	g_array_set_size(set->blocks, kept);
	set->count_when_sorted = kept;
}

void function_normalise_blocks(struct function *function)
{
	for (guint i = 0; function->block_sets && i < function->block_sets->len; i++)
		sort_blocks(&g_array_index(function->block_sets, struct block_set, i));
}

static void block_set_clear(void *set)
{
	g_array_unref(((struct block_set *)set)->blocks);
}

static int compare_block_sets(const void *left, const void *right)
{
	const struct block_set *a = left, *b = right;

	return a->last_run_ms != b->last_run_ms ? COMPARE(b->last_run_ms, a->last_run_ms) :
						  COMPARE(a->shape, b->shape);
}

void function_add_blocks(struct function *function, const struct block_set *set)
{
	GArray *sets = function->block_sets;
	struct block_set *known;
	guint at = 0;

	if (!sets) {
		sets = function->block_sets = g_array_new(false, true, sizeof(struct block_set));
		g_array_set_clear_func(sets, block_set_clear);
	}
	while (at < sets->len && g_array_index(sets, struct block_set, at).shape != set->shape)
		at++;
	if (at == sets->len) {
		struct block_set new = { set->shape, 0,
					 g_array_new(false, false, sizeof(struct block)), 0 };

		g_array_append_val(sets, new);
	}
	known = &g_array_index(sets, struct block_set, at);
	known->last_run_ms = MAX(known->last_run_ms, set->last_run_ms);
	g_array_append_vals(known->blocks, set->blocks->data, set->blocks->len);
	if (known->blocks->len > 2 * known->count_when_sorted)
		sort_blocks(known);
	g_array_sort(sets, compare_block_sets);
	g_array_set_size(sets, MIN(sets->len, KEPT_SHAPES));
}

void profile_add_edge(struct profile *profile, struct call_edge edge)
{
	g_array_append_val(profile->edges, edge);
}

void profile_add_loss(struct profile *profile, struct loss loss)
{
	loss.cause = string_pool_share(&profile->pool, loss.cause);
	g_array_append_val(profile->losses, loss);
}

void profile_add_mark(struct profile *profile, struct mark mark)
{
	const struct mark *known = g_tree_lookup(profile->marks, mark.name);

	if (known)
		mark = (struct mark){ mark.name, count_add(mark.times, known->times),
				      MIN(mark.functions, known->functions),
				      MIN(mark.interval, known->interval) };
	mark.name = string_pool_share(&profile->pool, mark.name);
	g_tree_insert(profile->marks, (char *)mark.name, g_memdup2(&mark, sizeof(mark)));
}

void profile_add_line(struct profile *profile, const char *line)
{
	g_ptr_array_add(profile->other_lines, (char *)string_pool_share(&profile->pool, line));
}

GPtrArray *profile_take_lines(struct profile *profile, const char *kind)
{
	GPtrArray *lines = profile->other_lines, *taken = g_ptr_array_new();
	guint kept = 0;

	for (guint i = 0; i < lines->len; i++) {
		char *line = lines->pdata[i];

		if (g_str_has_prefix(line, kind) && line[strlen(kind)] == ' ')
			g_ptr_array_add(taken, line + strlen(kind) + 1);
		else
			lines->pdata[kept++] = line;
	}
	g_ptr_array_set_size(lines, (int)kept);
	return taken;
}

struct run *profile_add_run(struct profile *profile, const struct run *fields)
{
	struct run *run = g_memdup2(fields, sizeof(*fields));

	run->order = g_ptr_array_new();
	run->sets = g_array_new(false, false, sizeof(struct function_set));
	g_array_set_clear_func(run->sets, set_clear);
	g_ptr_array_add(profile->runs, run);
	return run;
}

uint64_t count_add(uint64_t a, uint64_t b)
{
	if (a == ABSENT || b == ABSENT)
		return MIN(a, b);
	return a < ABSENT - 1 - b ? a + b : ABSENT - 1;
}

struct totals profile_totals(const struct profile *profile, const struct module *module)
{
	guint first = module ? module->first_function : 0;
	guint count = module ? module->function_count : profile->functions->len;
	struct totals totals = { 0 };

	for (guint i = first; i < first + count; i++) {
		const struct function *function = profile->functions->pdata[i];

		if (!function_is_counted(function))
			continue;
		totals.functions++;
		totals.uncounted += function->calls == ABSENT;
		if (function->block_sets)
			totals.blocks += g_array_index(function->block_sets, struct block_set, 0)
						 .blocks->len;
		totals.calls = count_add(totals.calls, function->calls);
		totals.bytes = count_add(totals.bytes, function->name.size);
	}
	return totals;
}
