/* SPDX-License-Identifier: MIT */
/* Merging, and the one form that a profile takes whatever order it was built in. */
#include <string.h>

#include "base/bitset.h"
#include "base/text.h"
#include "profile/profile.h"
#include "record-format.h"

#define EDGE_SLACK 4096

static int compare_modules(const void *a, const void *b)
{
	return strcmp((*(struct module *const *)a)->name, (*(struct module *const *)b)->name);
}

static int compare_functions(const void *a, const void *b)
{
	return function_compare(*(struct function *const *)a, *(struct function *const *)b);
}

static void normalise_functions(struct profile *profile)
{
	g_ptr_array_sort(profile->modules, compare_modules);
	g_ptr_array_sort(profile->functions, compare_functions);
	for (guint i = 0; i < profile->modules->len; i++)
		((struct module *)profile->modules->pdata[i])->function_count = 0;
	for (guint i = 0; i < profile->functions->len; i++) {
		struct function *function = profile->functions->pdata[i];

		function->index = i;
		function_normalise_blocks(function);
		if (!function->module->function_count++)
			function->module->first_function = i;
	}
}

static int compare_edges(const void *left, const void *right)
{
	const struct call_edge *a = left, *b = right;

	return a->caller != b->caller ? COMPARE(a->caller->index, b->caller->index) :
					COMPARE(a->callee->index, b->callee->index);
}

static void normalise_edges(struct profile *profile)
{
	struct call_edge *edges = (struct call_edge *)profile->edges->data;
	guint kept = 0;

	g_array_sort(profile->edges, compare_edges);
	for (guint i = 0; i < profile->edges->len; i++) {
		if (kept && !compare_edges(&edges[kept - 1], &edges[i]))
			edges[kept - 1].count = count_add(edges[kept - 1].count, edges[i].count);
		else
			edges[kept++] = edges[i];
	}
	g_array_set_size(profile->edges, kept);
	profile->edges_when_normalised = kept;
}

/* Below 2^40, so that it can be multiplied by a weight. */
static uint64_t run_hash(const struct run *run)
{
	return record_mix(record_mix(0, run->id), 0) >> 24;
}

/* One run can be met twice, as a snapshot that was kept and as the whole. */
static int compare_runs_with_one_id(const struct run *a, const struct run *b)
{
	if (a->weight != b->weight)
		return COMPARE(a->weight, b->weight);
	if (a->intervals != b->intervals)
		return COMPARE(a->intervals, b->intervals);
	return COMPARE(a->order->len, b->order->len);
}

static int compare_runs_by_start(const void *left, const void *right)
{
	const struct run *a = *(struct run *const *)left, *b = *(struct run *const *)right;

	if (a->start_ms != b->start_ms)
		return COMPARE(a->start_ms, b->start_ms);
	return a->id != b->id ? COMPARE(a->id, b->id) : compare_runs_with_one_id(a, b);
}

static int compare_runs_by_luck(const void *left, const void *right)
{
	const struct run *a = *(struct run *const *)left, *b = *(struct run *const *)right;
	int order = COMPARE(run_hash(a) * b->weight, run_hash(b) * a->weight);

	return order ? order : compare_runs_by_start(left, right);
}

static void sample_runs(struct profile *profile)
{
	g_ptr_array_sort(profile->runs, compare_runs_by_luck);
	g_ptr_array_set_size(profile->runs, (int)MIN(profile->runs->len, KEPT_RUNS));
	g_ptr_array_sort(profile->runs, compare_runs_by_start);
}

static int compare_losses(const void *a, const void *b)
{
	return strcmp(((const struct loss *)a)->cause, ((const struct loss *)b)->cause);
}

static void normalise_losses(GArray *array)
{
	struct loss *losses = (struct loss *)array->data;
	guint kept = 0;

	g_array_sort(array, compare_losses);
	for (guint i = 0; i < array->len; i++) {
		if (kept && !compare_losses(&losses[kept - 1], &losses[i])) {
			losses[kept - 1].runs = count_add(losses[kept - 1].runs, losses[i].runs);
			losses[kept - 1].calls = count_add(losses[kept - 1].calls, losses[i].calls);
		} else {
			losses[kept++] = losses[i];
		}
	}
	g_array_set_size(array, kept);
}

void profile_normalise(struct profile *profile)
{
	normalise_functions(profile);
	normalise_edges(profile);
	sample_runs(profile);
	normalise_losses(profile->losses);
	strings_sort_unique(profile->other_lines);
}

static int compare_lists(const char *const *a, const char *const *b)
{
	while (*a && *b && !strcmp(*a, *b)) {
		a++;
		b++;
	}
	return g_strcmp0(*a, *b);
}

/* Size, line and aliases change from build to build. The latest run's win, with a fixed tie-break.
 */
static bool describes_better(const struct function *a, const struct function *b)
{
	int order = COMPARE(a->until_ms, b->until_ms);

	if (!order)
		order = COMPARE(a->name.size, b->name.size);
	if (!order)
		order = COMPARE(a->name.line, b->name.line);
	if (!order)
		order = g_strcmp0(a->name.file, b->name.file);
	return (order ? order : compare_lists(a->name.aliases, b->name.aliases)) > 0;
}

static bool describes_alike(const struct function_name *a, const struct function_name *b)
{
	return a->size == b->size && a->line == b->line && !g_strcmp0(a->file, b->file) &&
	       !compare_lists(a->aliases, b->aliases);
}

static struct function *merge_function(struct profile *into, const struct function *from)
{
	struct module *module = profile_module(into, from->module->name, from->module->kind);
	struct function *function = profile_function(into, module, &from->name);

	if (describes_better(from, function) && !describes_alike(&from->name, &function->name))
		function->name = function_name_copy(&from->name, &into->pool);
	function->calls = count_add(function->calls, from->calls);
	function->hits = count_add(function->hits, from->hits);
	function->recorders |= from->recorders;
	function->first = MIN(function->first, from->first);
	function->since_ms = MIN(function->since_ms, from->since_ms);
	function->until_ms = MAX(function->until_ms, from->until_ms);
	for (guint i = 0; from->block_sets && i < from->block_sets->len; i++)
		function_add_blocks(function,
				    &g_array_index(from->block_sets, struct block_set, i));
	return function;
}

static void merge_run(struct profile *into, const struct run *from, struct function **twins)
{
	struct run *run = profile_add_run(into, from);
	size_t set_bytes = (bitset_words(from->order->len) + 1) * sizeof(uint64_t);

	g_ptr_array_set_size(run->order, (int)from->order->len);
	for (guint i = 0; i < from->order->len; i++)
		run->order->pdata[i] = twins[((struct function *)from->order->pdata[i])->index];
	for (guint i = 0; i < from->sets->len; i++) {
		struct function_set set = g_array_index(from->sets, struct function_set, i);

		set.members = g_memdup2(set.members, set_bytes);
		g_array_append_val(run->sets, set);
	}
}

static void merge_module(struct profile *into, const struct module *from)
{
	struct module *module = profile_module(into, from->name, from->kind);

	for (guint i = 0; i < from->builds->len; i++)
		profile_add_build(into, module,
				  g_array_index(from->builds, struct module_build, i));
}

void profile_merge(struct profile *into, const struct profile *from)
{
	g_autofree struct function **twins = g_new(struct function *, from->functions->len);

	for (guint i = 0; i < from->modules->len; i++)
		merge_module(into, from->modules->pdata[i]);
	for (guint i = 0; i < from->functions->len; i++)
		twins[i] = merge_function(into, from->functions->pdata[i]);
	for (guint i = 0; i < from->edges->len; i++) {
		const struct call_edge *edge = &g_array_index(from->edges, struct call_edge, i);

		profile_add_edge(into,
				 (struct call_edge){ twins[edge->caller->index],
						     twins[edge->callee->index], edge->count });
	}
	for (guint i = 0; i < from->runs->len; i++)
		merge_run(into, from->runs->pdata[i], twins);
	for (guint i = 0; i < from->losses->len; i++)
		profile_add_loss(into, g_array_index(from->losses, struct loss, i));
	for (guint i = 0; i < from->other_lines->len; i++)
		profile_add_line(into, from->other_lines->pdata[i]);
	profile_for_each_mark(node, from)
		profile_add_mark(into, *(const struct mark *)g_tree_node_value(node));
	into->run_count = count_add(into->run_count, from->run_count);
	into->attached_count = count_add(into->attached_count, from->attached_count);

	/* Often enough to bound memory over any number of merges, and rarely enough to be free. */
	if (into->edges->len > 2 * into->edges_when_normalised + EDGE_SLACK)
		normalise_edges(into);
	if (into->runs->len > KEPT_RUNS + KEPT_RUNS / 4)
		sample_runs(into);
}
