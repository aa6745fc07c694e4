/* SPDX-License-Identifier: MIT */
#include "fit/difference.h"

#include <math.h>
#include <string.h>

#define LEAST_GAIN_PERCENT 1 /* of the pages; two trainings of the same work differ by as much */

static struct function *twin_in(const struct profile *profile, const struct function *function)
{
	const struct module *module =
		g_hash_table_lookup(profile->modules_by_name, function->module->name);
	struct function *twin =
		module ? profile_find_function(profile, module, &function->name) : NULL;

	return twin && twin->first != ABSENT ? twin : NULL;
}

static int compare_sizes(const void *a, const void *b)
{
	return COMPARE((*(struct function *const *)b)->name.size,
		       (*(struct function *const *)a)->name.size);
}

static GPtrArray *only_in(const struct profile *profile, const struct profile *other)
{
	GPtrArray *functions = g_ptr_array_new();

	for (guint i = 0; i < profile->functions->len; i++) {
		struct function *function = profile->functions->pdata[i];

		if (function->first != ABSENT && !twin_in(other, function))
			g_ptr_array_add(functions, function);
	}
	g_ptr_array_sort(functions, compare_sizes);
	return functions;
}

static void add_to_files(GArray *files, GHashTable *places, const GPtrArray *functions, bool came)
{
	for (guint i = 0; i < functions->len; i++) {
		const struct function *function = functions->pdata[i];
		struct file_change new = { function->module->name, function->name.file, 0, 0 },
				   *change;
		char *key = g_strconcat(new.module, "\n", new.file, NULL);
		guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));

		if (!place)
			place = g_array_append_val(files, new)->len;
		g_hash_table_insert(places, key, GUINT_TO_POINTER(place));
		change = &g_array_index(files, struct file_change, place - 1);
		change->came_bytes = count_add(change->came_bytes, came ? function->name.size : 0);
		change->went_bytes = count_add(change->went_bytes, came ? 0 : function->name.size);
	}
}

static int compare_changes(const void *left, const void *right)
{
	const struct file_change *a = left, *b = right;

	return COMPARE(count_add(b->came_bytes, b->went_bytes),
		       count_add(a->came_bytes, a->went_bytes));
}

/* One module of a profile, in the default order, with a unit for each function. */
struct plain_order {
	GPtrArray *functions;
	struct workload *workload;
	GArray *sequence;
};

static struct plain_order plain_order_of(const struct profile *profile, GHashTable *runs,
					 const struct module *module)
{
	g_autoptr(GPtrArray) modules = g_ptr_array_new();
	struct plain_order order = { g_ptr_array_new(), NULL, NULL };

	g_ptr_array_add(modules, (void *)module);
	order.workload = workload_of_modules(profile, runs, modules, order.functions);
	order.sequence = strategy_order(strategy_find(NULL, NULL), order.workload);
	return order;
}

static void plain_order_clear(struct plain_order *order)
{
	g_ptr_array_unref(order->functions);
	workload_free(order->workload);
	g_array_unref(order->sequence);
}

/* The pages that the new runs need in an order, whose functions may be more than theirs. */
static double pages_in(const struct plain_order *order, const struct plain_order *new,
		       const struct profile *profile)
{
	g_autoptr(GArray) extents = g_array_new(false, false, sizeof(struct extent));
	g_autoptr(GHashTable) unit_of = g_hash_table_new(NULL, NULL);
	uint64_t address = 0;

	for (guint i = 0; i < new->functions->len; i++)
		g_hash_table_insert(unit_of, new->functions->pdata[i], GUINT_TO_POINTER(i + 1));
	for (guint i = 0; i < order->sequence->len; i++) {
		const uint32_t own = g_array_index(order->sequence, uint32_t, i);
		const uint32_t twin =
			GPOINTER_TO_UINT(g_hash_table_lookup(
				unit_of, twin_in(profile, order->functions->pdata[own]))) -
			1;
		const struct unit *unit = twin == NONE ? workload_unit(order->workload, own) :
							 workload_unit(new->workload, twin);

		if (twin != NONE)
			g_array_append_vals(extents,
					    (&(struct extent){ twin, address, unit->size }), 1);
		address += unit_room(unit);
	}
	return pages_predict(new->workload, extents).pages;
}

static bool saves_pages(double before, double after)
{
	return before - after >= MAX(1, before * LEAST_GAIN_PERCENT / 100);
}

static bool packs_better(const struct profile *old, const struct profile *new)
{
	g_autoptr(GHashTable) old_runs = runs_by_module(old), new_runs = runs_by_module(new);
	bool is_better = false;

	for (guint i = 0; !is_better && i < new->modules->len; i++) {
		const struct module *module = new->modules->pdata[i];
		const struct module *twin = g_hash_table_lookup(old->modules_by_name, module->name);
		struct plain_order before, after;

		if (!twin)
			continue;
		before = plain_order_of(old, old_runs, twin);
		after = plain_order_of(new, new_runs, module);
		is_better =
			saves_pages(pages_in(&before, &after, new), pages_in(&after, &after, new));
		plain_order_clear(&before);
		plain_order_clear(&after);
	}
	return is_better;
}

static bool has_same_blocks(const struct function *a, const struct function *b)
{
	const struct block_set *x =
		a->block_sets ? (const struct block_set *)a->block_sets->data : NULL;
	const struct block_set *y =
		b->block_sets ? (const struct block_set *)b->block_sets->data : NULL;

	if (!x || !y)
		return x == y;
	return x->shape == y->shape && x->blocks->len == y->blocks->len &&
	       !memcmp(x->blocks->data, y->blocks->data, x->blocks->len * sizeof(struct block));
}

/* Other blocks, another way of recording, or start-up that the old one lacks. */
static bool knows_more(const struct profile *old, const struct profile *new)
{
	for (guint i = 0; i < new->functions->len; i++) {
		const struct function *function = new->functions->pdata[i],
				      *twin = twin_in(old, function);

		if (twin &&
		    (twin->recorders != function->recorders || !has_same_blocks(twin, function)))
			return true;
	}
	return profile_is_all_attached(old) && !profile_is_all_attached(new);
}

/* Those that went may be gone from the source, and then the old profile is going stale. */
static bool has_shrunk(const struct difference *difference, const struct profile *old)
{
	return percent_of(difference->went->len, old->functions->len) > STALE_PERCENT / 2.0;
}

void difference_find(struct difference *difference, const struct profile *old,
		     const struct profile *new)
{
	g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	*difference = (struct difference){ .came = only_in(new, old),
					   .went = only_in(old, new),
					   .files = g_array_new(false, false,
								sizeof(struct file_change)) };
	add_to_files(difference->files, places, difference->came, true);
	add_to_files(difference->files, places, difference->went, false);
	g_array_sort(difference->files, compare_changes);
	difference->improves = difference->came->len || has_shrunk(difference, old) ||
			       knows_more(old, new) || packs_better(old, new);
}

static struct footprint need_under(const struct arrangement *order, const struct arrangement *runs)
{
	g_auto(Places) places = { 0 };

	arrangement_place(order, &places);
	return places_footprint(&places, runs->units);
}

void difference_weigh(struct difference *difference, const struct fitting *old,
		      const struct fitting *new)
{
	g_auto(Arrangement) before = { 0 }, after = { 0 };

	arrangement_make(&before, old->fit, strategy_find(NULL, NULL), true);
	arrangement_make(&after, new->fit, strategy_find(NULL, NULL), true);
	difference->binary = new->release->path;
	difference->old_order = need_under(&before, &after);
	difference->new_order = need_under(&after, &after);
	difference->improves =
		saves_pages(difference->old_order.pages, difference->new_order.pages) ||
		round(difference->new_order.windows) < round(difference->old_order.windows);
}

void difference_clear(struct difference *difference)
{
	g_clear_pointer(&difference->came, g_ptr_array_unref);
	g_clear_pointer(&difference->went, g_ptr_array_unref);
	g_clear_pointer(&difference->files, g_array_unref);
}
