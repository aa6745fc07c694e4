/* SPDX-License-Identifier: MIT */
#include "layout/workload.h"

#include "base/bitset.h"
#include "base/sorted.h"
#include "base/text.h"

#define KEPT_INTERVALS 128
#define PREFETCH_DISTANCE 16

struct gathering {
	struct workload *workload;
	const struct profile *profile;
	const struct carrying *carrying;
	uint32_t *first_carrier; /* by recorded function */
	uint32_t *last_run; /* by recorded function: the last run that it was seen in, plus 1 */
	GArray *candidates;
};

/* An interval that may be kept. */
struct candidate {
	double weight;
	const struct function_set *set;
	const struct run_part *parts;
	size_t part_count;
	struct need run;
};

static void need_clear(void *need)
{
	g_free(((struct need *)need)->units);
}

static GArray *needs_new(void)
{
	GArray *needs = g_array_new(false, false, sizeof(struct need));

	g_array_set_clear_func(needs, need_clear);
	return needs;
}

struct workload *workload_new(void)
{
	struct workload *workload = g_new(struct workload, 1);

	*workload = (struct workload){ g_array_new(false, false, sizeof(struct unit)),
				       g_array_new(false, false, sizeof(struct unit_call)),
				       needs_new(), needs_new(), 0 };
	return workload;
}

void workload_free(struct workload *workload)
{
	if (!workload)
		return;
	g_array_unref(workload->units);
	g_array_unref(workload->calls);
	g_array_unref(workload->runs);
	g_array_unref(workload->intervals);
	g_free(workload);
}

static void part_clear(void *part)
{
	g_array_unref(((struct run_part *)part)->members);
}

static GArray *members_for(GHashTable *runs, const struct module *module, uint32_t run)
{
	GArray *parts = g_hash_table_lookup(runs, module);

	if (!parts) {
		parts = g_array_new(false, false, sizeof(struct run_part));
		g_array_set_clear_func(parts, part_clear);
		g_hash_table_insert(runs, (void *)module, parts);
	}
	if (!parts->len || g_array_index(parts, struct run_part, parts->len - 1).run != run) {
		struct run_part part = { run,
					 g_array_new(false, false, sizeof(struct run_member)) };

		g_array_append_val(parts, part);
	}
	return g_array_index(parts, struct run_part, parts->len - 1).members;
}

GHashTable *runs_by_module(const struct profile *profile)
{
	GHashTable *runs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);

	for (uint32_t r = 0; r < profile->runs->len; r++) {
		const struct run *run = profile->runs->pdata[r];
		const struct module *module = NULL;
		GArray *members = NULL;

		for (uint32_t i = 0; i < run->order->len; i++) {
			const struct function *function = run->order->pdata[i];
			struct run_member member = { i, function->index };

			if (i + PREFETCH_DISTANCE < run->order->len)
				__builtin_prefetch(&((struct function *)run->order
							     ->pdata[i + PREFETCH_DISTANCE])
							    ->index);
			if (!module ||
			    member.function - module->first_function >= module->function_count) {
				module = function->module;
				members = members_for(runs, module, r);
			}
			g_array_append_val(members, member);
		}
	}
	return runs;
}

/* The recorded functions of some parts of one run, or only those in a set. */
static GArray *recorded_in(const struct gathering *gathering, const struct run_part *parts,
			   size_t count, const struct function_set *set)
{
	const struct carrying *carrying = gathering->carrying;
	GArray *recorded_functions =
		g_array_sized_new(false, false, sizeof(uint32_t), parts->members->len);

	for (const struct run_part *part = parts; part < parts + count; part++) {
		for (guint i = 0; i < part->members->len; i++) {
			struct run_member member =
				g_array_index(part->members, struct run_member, i);
			uint32_t recorded;

			if (set && !bitset_has(set->members, member.position))
				continue;
			recorded =
				carrying->recorded_of[member.function - carrying->first_function];
			if (recorded != NONE)
				g_array_append_val(recorded_functions, recorded);
		}
	}
	return recorded_functions;
}

/* An interval's units are among its run's, which have passed the test of `via` already. */
static uint64_t *units_of(const struct gathering *gathering, const GArray *recorded_functions,
			  uint32_t run, const uint64_t *run_units)
{
	const struct carrier *carriers = (struct carrier *)gathering->carrying->carriers->data;
	uint64_t *units = bitset_new(workload_bits(gathering->workload));
	bool any = false;

	for (guint i = 0; i < recorded_functions->len; i++) {
		uint32_t recorded = g_array_index(recorded_functions, uint32_t, i);

		for (uint32_t c = gathering->first_carrier[recorded];
		     c < gathering->first_carrier[recorded + 1]; c++) {
			uint32_t via = carriers[c].via;

			if (run_units ? bitset_has(run_units, carriers[c].unit) :
					via == NONE || gathering->last_run[via] == run + 1) {
				bitset_add(units, carriers[c].unit);
				any = true;
			}
		}
	}
	if (!any)
		g_clear_pointer(&units, g_free);
	return units;
}

static void add_candidates(struct gathering *gathering, const struct run *run,
			   struct candidate candidate)
{
	double intervals = 0;

	for (guint i = 0; i < run->sets->len; i++)
		intervals += (double)g_array_index(run->sets, struct function_set, i).intervals;
	for (guint i = 0; i < run->sets->len; i++) {
		candidate.set = &g_array_index(run->sets, struct function_set, i);
		candidate.weight =
			(double)run->weight * (double)candidate.set->intervals / MAX(intervals, 1);
		g_array_append_val(gathering->candidates, candidate);
	}
}

static void add_constant_units(const struct workload *workload, uint64_t *units)
{
	for (guint i = 0; i < workload->units->len; i++)
		if (workload_unit(workload, i)->in_every_run)
			bitset_add(units, i);
}

static void add_run(struct gathering *gathering, const struct run_part *parts, size_t count)
{
	const struct run *run = gathering->profile->runs->pdata[parts->run];
	g_autoptr(GArray) recorded_functions = recorded_in(gathering, parts, count, NULL);
	struct workload *workload = gathering->workload;
	struct need need = { (double)run->weight, NULL, run->work, workload->runs->len };

	for (guint i = 0; i < recorded_functions->len; i++)
		gathering->last_run[g_array_index(recorded_functions, uint32_t, i)] =
			parts->run + 1;
	need.units = units_of(gathering, recorded_functions, parts->run, NULL);
	if (!need.units)
		return;
	add_constant_units(workload, need.units);
	g_array_append_val(workload->runs, need);
	add_candidates(gathering, run,
		       (struct candidate){ .parts = parts, .part_count = count, .run = need });
}

static int compare_candidates(const void *a, const void *b)
{
	return COMPARE(((const struct candidate *)b)->weight,
		       ((const struct candidate *)a)->weight);
}

static void add_intervals(struct gathering *gathering)
{
	GArray *intervals = gathering->workload->intervals;

	g_array_sort(gathering->candidates, compare_candidates);
	for (guint i = 0; i < gathering->candidates->len && intervals->len < KEPT_INTERVALS; i++) {
		const struct candidate *candidate =
			&g_array_index(gathering->candidates, struct candidate, i);
		g_autoptr(GArray) recorded_functions = recorded_in(
			gathering, candidate->parts, candidate->part_count, candidate->set);
		struct need need = { candidate->weight,
				     units_of(gathering, recorded_functions, NONE,
					      candidate->run.units),
				     candidate->run.work, candidate->run.run };

		if (!need.units)
			continue;
		if (!candidate->set->first_interval)
			add_constant_units(gathering->workload, need.units);
		g_array_append_val(intervals, need);
	}
}

static int compare_carriers(const void *a, const void *b)
{
	return COMPARE(((const struct carrier *)a)->recorded,
		       ((const struct carrier *)b)->recorded);
}

static uint32_t *index_carriers(const struct carrying *carrying)
{
	uint32_t *first = g_new0(uint32_t, carrying->recorded_count + 1);

	g_array_sort(carrying->carriers, compare_carriers);
	for (guint i = 0; i < carrying->carriers->len; i++)
		first[g_array_index(carrying->carriers, struct carrier, i).recorded + 1]++;
	for (uint32_t i = 0; i < carrying->recorded_count; i++)
		first[i + 1] += first[i];
	return first;
}

static int compare_parts(const void *a, const void *b)
{
	return COMPARE(((const struct run_part *)a)->run, ((const struct run_part *)b)->run);
}

void workload_add_needs(struct workload *workload, const struct profile *profile, GHashTable *runs,
			const GPtrArray *modules, const struct carrying *carrying)
{
	g_autoptr(GArray) parts = g_array_new(false, false, sizeof(struct run_part));
	g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(struct candidate));
	g_autofree uint32_t *first_carrier = index_carriers(carrying);
	g_autofree uint32_t *last_run = g_new0(uint32_t, carrying->recorded_count + 1);
	struct gathering gathering = { workload,      profile,	carrying,
				       first_carrier, last_run, candidates };

	for (guint i = 0; i < modules->len; i++) {
		const GArray *own = g_hash_table_lookup(runs, modules->pdata[i]);

		if (own)
			g_array_append_vals(parts, own->data, own->len);
	}
	g_array_sort(parts, compare_parts);
	for (guint start = 0, end = 0; start < parts->len; start = end) {
		const struct run_part *all = (struct run_part *)parts->data;

		while (end < parts->len && all[end].run == all[start].run)
			end++;
		add_run(&gathering, all + start, end - start);
	}
	add_intervals(&gathering);
}

static bool has_earlier_caller(const void *edge, uint64_t function)
{
	return ((const struct call_edge *)edge)->caller->index < function;
}

static guint first_edge_from(const struct profile *profile, uint32_t function)
{
	return sorted_count_before(profile->edges, sizeof(struct call_edge), function,
				   has_earlier_caller);
}

static void add_calls(struct workload *workload, const struct profile *profile,
		      const uint32_t *unit_of, uint32_t first, uint32_t end)
{
	for (guint i = first_edge_from(profile, first); i < profile->edges->len; i++) {
		const struct call_edge *edge = &g_array_index(profile->edges, struct call_edge, i);
		struct unit_call call;

		if (edge->caller->index >= end)
			break;
		if (edge->callee->index < first || edge->callee->index >= end)
			continue;
		call = (struct unit_call){ unit_of[edge->caller->index - first],
					   unit_of[edge->callee->index - first],
					   MAX(count_or_zero(edge->count), 1) };
		if (call.caller != NONE && call.callee != NONE)
			g_array_append_val(workload->calls, call);
	}
}

/* Sizes come from a file that anyone can edit, and sums of them must not wrap. */
static struct unit unit_of_function(const struct function *function)
{
	return (struct unit){ .size = MIN(function->name.size, UINT32_MAX),
			      .alignment = USUAL_ALIGNMENT,
			      .calls = count_or_zero(function->calls),
			      .hits = count_or_zero(function->hits),
			      .first = function->first };
}

struct workload *workload_of_modules(const struct profile *profile, GHashTable *runs,
				     const GPtrArray *modules, GPtrArray *functions)
{
	g_autoptr(GArray) carriers = g_array_new(false, false, sizeof(struct carrier));
	g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
	struct workload *workload = workload_new();
	g_autofree uint32_t *unit_of = NULL;
	uint32_t first = NONE, end = 0;

	for (guint i = 0; i < modules->len; i++) {
		const struct module *module = modules->pdata[i];

		g_hash_table_add(chosen, (void *)module);
		first = MIN(first, module->first_function);
		end = MAX(end, module->first_function + module->function_count);
	}
	unit_of = g_new(uint32_t, end - MIN(first, end) + 1);
	for (uint32_t i = first; i < end; i++) {
		struct function *function = profile->functions->pdata[i];
		struct carrier carrier = { functions->len, functions->len, NONE };
		struct unit unit = unit_of_function(function);

		unit_of[i - first] = NONE;
		if (function->first == ABSENT || !g_hash_table_contains(chosen, function->module))
			continue;
		unit_of[i - first] = functions->len;
		g_ptr_array_add(functions, function);
		g_array_append_val(workload->units, unit);
		g_array_append_val(carriers, carrier);
	}
	add_calls(workload, profile, unit_of, first, end);
	workload_add_needs(workload, profile, runs, modules,
			   &(struct carrying){ first, unit_of, functions->len, carriers });
	return workload;
}
