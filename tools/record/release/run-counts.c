/* SPDX-License-Identifier: MIT */
#include "record/release/run-counts.h"

#include "base/bitset.h"
#include "base/extent.h"
#include "base/sorted.h"
#include "store/intervals.h"

/* One that ran, or that is left alone and may have. */
struct seen_function {
	struct watched_function function;
	uint64_t hits, last_interval;
	uint64_t calls; /* or ABSENT */
};

struct seen_edge {
	uint32_t caller, callee; /* among the functions seen */
	uint64_t calls;
};

struct run_counts {
	enum recorder recorder;
	uint64_t start_ms, interval_ms, work;
	bool began_earlier;
	GHashTable *modules; /* by watched module */
	GArray *functions; /* by first call */
	GArray *edges;
	uint64_t interval, busy_intervals;
	GArray *members; /* of this interval: a bitset of `functions`, whose last word is not 0 */
	GArray *sets;
};

static void module_free(void *pointer)
{
	struct module_counts *module = pointer;

	watched_module_release(module->module);
	g_free(module->reached);
	g_free(module->position_of);
	g_free(module);
}

struct run_counts *run_counts_new(enum recorder recorder, uint64_t interval_ms, uint64_t work,
				  bool began_earlier)
{
	struct run_counts *counts = g_new(struct run_counts, 1);

	*counts = (struct run_counts){
		.recorder = recorder,
		.start_ms = (uint64_t)g_get_real_time() / 1000,
		.interval_ms = interval_ms,
		.work = work,
		.began_earlier = began_earlier,
		.modules = g_hash_table_new_full(NULL, NULL, NULL, module_free),
		.functions = g_array_new(false, false, sizeof(struct seen_function)),
		.edges = g_array_new(false, false, sizeof(struct seen_edge)),
		.members = g_array_new(false, true, sizeof(uint64_t)),
		.sets = set_sample_new()
	};
	return counts;
}

void run_counts_free(struct run_counts *counts)
{
	g_hash_table_unref(counts->modules);
	g_array_unref(counts->functions);
	g_array_unref(counts->edges);
	g_array_unref(counts->members);
	g_array_unref(counts->sets);
	g_free(counts);
}

struct module_counts *run_counts_module(struct run_counts *counts, struct watched_module *module,
					bool is_executable)
{
	struct module_counts *part = g_hash_table_lookup(counts->modules, module);

	if (part)
		return part;
	part = g_new(struct module_counts, 1);
	*part = (struct module_counts){
		.module = watched_module_hold(module),
		.is_executable = is_executable,
		.position_of = g_new0(uint32_t, module->entries ? module->entries->len : 0)
	};
	g_hash_table_insert(counts->modules, module, part);
	return part;
}

static struct seen_function *seen_at(const struct run_counts *counts, uint32_t position)
{
	return &g_array_index(counts->functions, struct seen_function, position);
}

static uint32_t position_of(struct run_counts *counts, struct watched_function function)
{
	uint32_t *place = &function.module->position_of[function.entry];

	if (!*place) {
		struct seen_function seen = { function, 0, 0, ABSENT };

		g_array_append_val(counts->functions, seen);
		*place = counts->functions->len;
	}
	return *place - 1;
}

/* Returns whether it is new in this interval. */
static bool add_member(struct run_counts *counts, struct watched_function function)
{
	uint32_t position = position_of(counts, function);

	if (position / 64 >= counts->members->len)
		g_array_set_size(counts->members, position / 64 + 1);
	if (bitset_has((uint64_t *)counts->members->data, position))
		return false;
	bitset_add((uint64_t *)counts->members->data, position);
	return true;
}

static bool is_from_before(const void *lead, uint64_t entry)
{
	return ((const struct lead *)lead)->from < entry;
}

/* What is left alone is unknown and not cold, so it goes with whatever refers to it. */
static void follow_leads(struct run_counts *counts, struct module_counts *module, uint32_t from)
{
	const GArray *leads = module->module->leads;
	const struct lead *lead = (const struct lead *)leads->data;
	GSList *waiting = NULL;

	for (;;) {
		for (guint i = sorted_count_before(leads, sizeof(*lead), from, is_from_before);
		     i < leads->len && lead[i].from == from; i++)
			if (add_member(counts, (struct watched_function){ module, lead[i].to }))
				waiting = g_slist_prepend(waiting, GUINT_TO_POINTER(lead[i].to));
		if (!waiting)
			return;
		from = GPOINTER_TO_UINT(waiting->data);
		waiting = g_slist_delete_link(waiting, waiting);
	}
}

void run_counts_note_need(struct run_counts *counts, struct watched_function function)
{
	if (add_member(counts, function))
		follow_leads(counts, function.module, function.entry);
	if (!function.module->has_run)
		follow_leads(counts, function.module, NONE);
	function.module->has_run = true;
}

bool run_counts_note_entry(struct run_counts *counts, struct watched_function function)
{
	struct seen_function *seen;

	run_counts_note_need(counts, function);
	seen = seen_at(counts, position_of(counts, function));
	if (seen->hits && seen->last_interval == counts->interval)
		return false;
	seen->hits++;
	seen->last_interval = counts->interval;
	return true;
}

/* What lies on top of the stack may only look like a return address. */
static bool may_be_running(const struct run_counts *counts, struct watched_function function)
{
	return function.module &&
	       (function.module->position_of[function.entry] || counts->began_earlier ||
		entry_at(function.module->module->entries, function.entry)->left);
}

void run_counts_note_caller(struct run_counts *counts, struct watched_function function)
{
	if (may_be_running(counts, function))
		run_counts_note_need(counts, function);
}

void run_counts_add_calls(struct run_counts *counts, struct watched_function caller,
			  struct watched_function callee, uint64_t calls)
{
	struct seen_edge edge = { .callee = position_of(counts, callee), .calls = calls };

	seen_at(counts, edge.callee)->calls = count_add(seen_at(counts, edge.callee)->calls, calls);
	if (!may_be_running(counts, caller))
		return;
	edge.caller = position_of(counts, caller);
	g_array_append_val(counts->edges, edge);
}

void run_counts_begin_interval(struct run_counts *counts, uint64_t number)
{
	GArray *members = counts->members;

	if (members->len) {
		struct function_set set = { counts->interval, 1,
					    g_memdup2(members->data,
						      members->len * sizeof(uint64_t)) };

		set_sample_add(counts->sets, set, members->len);
		counts->busy_intervals++;
		g_array_set_size(members, 0);
	}
	counts->interval = number;
}

static struct module *module_of(const struct run_counts *counts, struct module_counts *part,
				struct profile *profile)
{
	if (part->in_profile)
		return part->in_profile;
	part->in_profile =
		profile_module(profile, part->module->name,
			       part->is_executable ? MODULE_KIND_EXECUTABLE : MODULE_KIND_LIBRARY);
	profile_add_build(profile, part->in_profile,
			  (struct module_build){ part->module->build.id, counts->start_ms });
	return part->in_profile;
}

/* Several that were seen are one function if they are copies of a static one from a header. */
static struct function *add_function(const struct run_counts *counts,
				     const struct seen_function *seen, struct profile *profile,
				     struct run *run)
{
	struct module_counts *part = seen->function.module;
	const struct watched_module *watched = part->module;
	struct function *function =
		profile_function(profile, module_of(counts, part, profile),
				 watched_module_name(watched, seen->function.entry));

	if (function->first == ABSENT) {
		g_ptr_array_add(run->order, function);
		function->first = run->order->len;
		function->since_ms = function->until_ms = counts->start_ms;
	}
	if (!entry_at(watched->entries, seen->function.entry)->left)
		function->hits = MAX(count_or_zero(function->hits), seen->hits);
	function->calls = count_add(function->calls, seen->calls);
	if (counts->recorder == RECORDER_CALLS && !function->hits)
		function->calls = 0;
	function->recorders = RECORDER_BIT(counts->recorder);
	if (watched->method->add_blocks)
		watched->method->add_blocks(watched, part->reached, seen->function.entry, function);
	return function;
}

struct profile *run_counts_profile(struct run_counts *counts)
{
	g_autofree uint32_t *positions = g_new(uint32_t, counts->functions->len);
	struct profile *profile;
	struct run *run;

	if (!counts->functions->len)
		return NULL;
	run_counts_begin_interval(counts, counts->interval + 1);
	profile = profile_new();
	run = profile_add_run(profile,
			      &(struct run){ .id = (uint64_t)g_random_int() << 32 | g_random_int(),
					     .weight = 1,
					     .start_ms = counts->start_ms,
					     .interval_ms = counts->interval_ms,
					     .intervals = counts->busy_intervals,
					     .work = counts->work,
					     .recorder = counts->recorder,
					     .attached = counts->began_earlier });
	for (guint i = 0; i < counts->functions->len; i++)
		positions[i] =
			(uint32_t)add_function(counts, seen_at(counts, i), profile, run)->first - 1;
	for (guint i = 0; i < counts->edges->len; i++) {
		const struct seen_edge *edge = &g_array_index(counts->edges, struct seen_edge, i);

		profile_add_edge(profile,
				 (struct call_edge){ run->order->pdata[positions[edge->caller]],
						     run->order->pdata[positions[edge->callee]],
						     edge->calls });
	}
	set_sample_store(counts->sets, positions, run);
	profile->run_count = 1;
	profile->attached_count = run->attached;
	return profile;
}
