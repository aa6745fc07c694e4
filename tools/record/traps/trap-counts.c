/* SPDX-License-Identifier: MIT */
#include "record/traps/trap-counts.h"

#include "base/bitset.h"
#include "store/intervals.h"

struct module_counts {
	struct sites *sites;
	bool is_executable;
	uint64_t *reached; /* a bitset of its sites */
	uint32_t *position_of; /* by function: its place among those seen, plus 1 */
};

/* A function that ran. */
struct seen_function {
	struct module_counts *module;
	guint function;
	uint64_t hits, last_interval;
};

struct trap_counts {
	uint64_t start_ms, interval_ms, work;
	bool began_earlier;
	GHashTable *modules; /* by sites */
	GArray *functions; /* by first call */
	uint64_t interval, busy_intervals;
	GArray *members; /* of this interval: a bitset of `functions`, whose last word is not 0 */
	GArray *sets;
};

static void module_free(void *pointer)
{
	struct module_counts *module = pointer;

	sites_release(module->sites);
	g_free(module->reached);
	g_free(module->position_of);
	g_free(module);
}

struct trap_counts *trap_counts_new(uint64_t interval_ms, uint64_t work, bool began_earlier)
{
	struct trap_counts *counts = g_new(struct trap_counts, 1);

	*counts = (struct trap_counts){
		.start_ms = (uint64_t)g_get_real_time() / 1000,
		.interval_ms = interval_ms,
		.work = work,
		.began_earlier = began_earlier,
		.modules = g_hash_table_new_full(NULL, NULL, NULL, module_free),
		.functions = g_array_new(false, false, sizeof(struct seen_function)),
		.members = g_array_new(false, true, sizeof(uint64_t)),
		.sets = set_sample_new()
	};
	return counts;
}

void trap_counts_free(struct trap_counts *counts)
{
	g_hash_table_unref(counts->modules);
	g_array_unref(counts->functions);
	g_array_unref(counts->members);
	g_array_unref(counts->sets);
	g_free(counts);
}

struct module_counts *trap_counts_module(struct trap_counts *counts, struct sites *sites,
					 bool is_executable)
{
	struct module_counts *module = g_hash_table_lookup(counts->modules, sites);

	if (module)
		return module;
	module = g_new(struct module_counts, 1);
	*module = (struct module_counts){
		sites_hold(sites), is_executable, bitset_new(sites->all->len),
		g_new0(uint32_t, sites->entries ? sites->entries->len : 0)
	};
	g_hash_table_insert(counts->modules, sites, module);
	return module;
}

static struct seen_function *add_member(struct trap_counts *counts, struct module_counts *module,
					guint function)
{
	uint32_t position;

	if (!module->position_of[function]) {
		struct seen_function seen = { module, function, 0, 0 };

		g_array_append_val(counts->functions, seen);
		module->position_of[function] = counts->functions->len;
	}
	position = module->position_of[function] - 1;
	g_array_set_size(counts->members, MAX(counts->members->len, position / 64 + 1));
	bitset_add((uint64_t *)counts->members->data, position);
	return &g_array_index(counts->functions, struct seen_function, position);
}

enum trap_result trap_counts_note_trap(struct trap_counts *counts, struct module_counts *module,
				       guint index)
{
	const struct site *site = sites_at(module->sites, index);
	struct seen_function *seen = add_member(counts, module, site->function);
	bool is_first = !bitset_has(module->reached, index);
	bool is_hit =
		site->kind == SITE_ENTRY && (is_first || seen->last_interval != counts->interval);

	bitset_add(module->reached, index);
	if (is_hit) {
		seen->hits++;
		seen->last_interval = counts->interval;
	}
	if (is_first)
		return TRAP_FIRST;
	return is_hit ? TRAP_NEW_INTERVAL : TRAP_REPEATED;
}

void trap_counts_note_caller(struct trap_counts *counts, struct module_counts *module,
			     guint function)
{
	if (module->position_of[function] || counts->began_earlier)
		add_member(counts, module, function);
}

void trap_counts_begin_interval(struct trap_counts *counts, uint64_t number)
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

/* An empty block has the address of the one that it falls into. */
static bool block_ran(const struct seen_function *seen, const struct mapped_block *block)
{
	const struct module_counts *module = seen->module;
	guint index;

	return sites_find(module->sites, block->address, &index) &&
	       sites_at(module->sites, index)->function == seen->function &&
	       bitset_has(module->reached, index);
}

/* clang wants the first block, and keeps all landing pads together: one that ran brings the rest.
 */
static void add_blocks(const struct trap_counts *counts, const struct seen_function *seen,
		       struct function *function)
{
	const struct sites *sites = seen->module->sites;
	const struct mapped_function *mapped =
		block_map_function_at(sites->blocks, sites_entry(sites, seen->function)->address);
	g_autoptr(GArray) blocks = NULL;
	uint32_t wanted_flags = 0;

	if (!mapped)
		return;
	blocks = g_array_new(false, false, sizeof(struct block));
	for (uint32_t i = 0; i < mapped->block_count; i++)
		if (block_ran(seen, block_map_block(sites->blocks, mapped, i)))
			wanted_flags |= block_map_block(sites->blocks, mapped, i)->flags &
					BLOCK_IS_LANDING_PAD;
	for (uint32_t i = 0; i < mapped->block_count; i++) {
		const struct mapped_block *block = block_map_block(sites->blocks, mapped, i);

		if (!i || block->flags & wanted_flags || block_ran(seen, block))
			g_array_append_vals(blocks, (&(struct block){ block->id, i }), 1);
	}
	function_add_blocks(function, &(struct block_set){ block_map_shape(sites->blocks, mapped),
							   counts->start_ms, blocks, 0 });
}

/* Several that were seen are one function if they are copies of a static one from a header. */
static struct function *add_function(const struct trap_counts *counts,
				     const struct seen_function *seen, struct profile *profile,
				     struct run *run)
{
	const struct sites *sites = seen->module->sites;
	struct module *module = profile_module(
		profile, sites->name,
		seen->module->is_executable ? MODULE_KIND_EXECUTABLE : MODULE_KIND_LIBRARY);
	struct function *function = profile_function(
		profile, module,
		resolver_function(sites->resolver, sites_entry(sites, seen->function)->address));

	profile_add_build(profile, module,
			  (struct module_build){ sites->build.id, counts->start_ms });
	if (function->first == ABSENT) {
		g_ptr_array_add(run->order, function);
		function->first = run->order->len;
		function->since_ms = function->until_ms = counts->start_ms;
	}
	function->hits = MAX(count_or_zero(function->hits), seen->hits);
	function->recorders = RECORDER_BIT(RECORDER_TRAPS);
	add_blocks(counts, seen, function);
	return function;
}

struct profile *trap_counts_profile(struct trap_counts *counts)
{
	g_autofree uint32_t *positions = g_new(uint32_t, counts->functions->len);
	struct profile *profile;
	struct run *run;

	if (!counts->functions->len)
		return NULL;
	trap_counts_begin_interval(counts, counts->interval + 1);
	profile = profile_new();
	run = profile_add_run(profile,
			      &(struct run){ .id = (uint64_t)g_random_int() << 32 | g_random_int(),
					     .weight = 1,
					     .start_ms = counts->start_ms,
					     .interval_ms = counts->interval_ms,
					     .intervals = counts->busy_intervals,
					     .work = counts->work,
					     .recorder = RECORDER_TRAPS,
					     .attached = counts->began_earlier });
	for (guint i = 0; i < counts->functions->len; i++) {
		const struct seen_function *seen =
			&g_array_index(counts->functions, struct seen_function, i);

		positions[i] = (uint32_t)add_function(counts, seen, profile, run)->first - 1;
	}
	set_sample_store(counts->sets, positions, run);
	profile->run_count = 1;
	profile->attached_count = run->attached;
	profile_normalise(profile);
	return profile;
}
