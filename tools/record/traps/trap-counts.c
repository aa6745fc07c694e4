/* SPDX-License-Identifier: MIT */
#include "record/traps/trap-counts.h"

#include "base/bitset.h"
#include "store/intervals.h"

struct tally_module {
	struct sites *sites;
	bool is_executable;
	uint64_t *reached; /* a bitset of its sites */
	uint32_t *position_of; /* by function: its place among the visits, plus 1 */
};

/* A function that ran. */
struct visit {
	struct tally_module *module;
	guint function;
	uint64_t hits, last_interval;
};

struct tally {
	uint64_t start_ms, interval_ms;
	bool began_earlier;
	GHashTable *modules; /* by sites */
	GArray *visits; /* by first call */
	uint64_t interval, busy_intervals;
	GArray *members; /* of this interval: a bitset of visits, with no empty word at its end */
	GArray *sets;
};

static void module_free(void *pointer)
{
	struct tally_module *module = pointer;

	sites_release(module->sites);
	g_free(module->reached);
	g_free(module->position_of);
	g_free(module);
}

struct tally *tally_new(uint64_t interval_ms, bool began_earlier)
{
	struct tally *tally = g_new(struct tally, 1);

	*tally = (struct tally){ .start_ms = (uint64_t)g_get_real_time() / 1000,
				 .interval_ms = interval_ms,
				 .began_earlier = began_earlier,
				 .modules = g_hash_table_new_full(NULL, NULL, NULL, module_free),
				 .visits = g_array_new(false, false, sizeof(struct visit)),
				 .members = g_array_new(false, true, sizeof(uint64_t)),
				 .sets = set_sample_new() };
	return tally;
}

void tally_free(struct tally *tally)
{
	g_hash_table_unref(tally->modules);
	g_array_unref(tally->visits);
	g_array_unref(tally->members);
	g_array_unref(tally->sets);
	g_free(tally);
}

struct tally_module *tally_module(struct tally *tally, struct sites *sites, bool is_executable)
{
	struct tally_module *module = g_hash_table_lookup(tally->modules, sites);

	if (module)
		return module;
	module = g_new(struct tally_module, 1);
	*module =
		(struct tally_module){ sites_hold(sites), is_executable,
				       bitset_new(sites->all->len),
				       g_new0(uint32_t, sites->entries ? sites->entries->len : 0) };
	g_hash_table_insert(tally->modules, sites, module);
	return module;
}

static struct visit *add_member(struct tally *tally, struct tally_module *module, guint function)
{
	uint32_t position;

	if (!module->position_of[function]) {
		struct visit visit = { module, function, 0, 0 };

		g_array_append_val(tally->visits, visit);
		module->position_of[function] = tally->visits->len;
	}
	position = module->position_of[function] - 1;
	g_array_set_size(tally->members, MAX(tally->members->len, position / 64 + 1));
	bitset_add((uint64_t *)tally->members->data, position);
	return &g_array_index(tally->visits, struct visit, position);
}

enum novelty tally_note_trap(struct tally *tally, struct tally_module *module, guint index)
{
	const struct site *site = sites_at(module->sites, index);
	struct visit *visit = add_member(tally, module, site->function);
	bool is_first = !bitset_has(module->reached, index);
	bool is_hit =
		site->kind == SITE_ENTRY && (is_first || visit->last_interval != tally->interval);

	bitset_add(module->reached, index);
	if (is_hit) {
		visit->hits++;
		visit->last_interval = tally->interval;
	}
	if (is_first)
		return NOVELTY_FIRST;
	return is_hit ? NOVELTY_RETURN : NOVELTY_NONE;
}

void tally_note_caller(struct tally *tally, struct tally_module *module, guint function)
{
	if (module->position_of[function] || tally->began_earlier)
		add_member(tally, module, function);
}

void tally_begin_interval(struct tally *tally, uint64_t number)
{
	GArray *members = tally->members;

	if (members->len) {
		struct function_set set = { tally->interval, 1,
					    g_memdup2(members->data,
						      members->len * sizeof(uint64_t)) };

		set_sample_add(tally->sets, set, members->len);
		tally->busy_intervals++;
		g_array_set_size(members, 0);
	}
	tally->interval = number;
}

/* An empty block has the address of the one that it falls into. */
static bool block_ran(const struct visit *visit, const struct mapped_block *block)
{
	const struct tally_module *module = visit->module;
	guint index;

	return sites_find(module->sites, block->address, &index) &&
	       sites_at(module->sites, index)->function == visit->function &&
	       bitset_has(module->reached, index);
}

/* clang wants the first block, and keeps all landing pads together: one that ran brings the rest.
 */
static void add_blocks(const struct tally *tally, const struct visit *visit,
		       struct function *function)
{
	const struct sites *sites = visit->module->sites;
	const struct mapped_function *mapped =
		block_map_function_at(sites->blocks, sites_entry(sites, visit->function)->address);
	g_autoptr(GArray) blocks = NULL;
	uint32_t wanted_flags = 0;

	if (!mapped)
		return;
	blocks = g_array_new(false, false, sizeof(struct block));
	for (uint32_t i = 0; i < mapped->block_count; i++)
		if (block_ran(visit, block_map_block(sites->blocks, mapped, i)))
			wanted_flags |= block_map_block(sites->blocks, mapped, i)->flags &
					BLOCK_IS_LANDING_PAD;
	for (uint32_t i = 0; i < mapped->block_count; i++) {
		const struct mapped_block *block = block_map_block(sites->blocks, mapped, i);

		if (!i || block->flags & wanted_flags || block_ran(visit, block))
			g_array_append_vals(blocks, (&(struct block){ block->id, i }), 1);
	}
	function_add_blocks(function, &(struct block_set){ block_map_shape(sites->blocks, mapped),
							   tally->start_ms, blocks, 0 });
}

/* Several visits are one function if they are copies of a static one from a header. */
static struct function *add_function(const struct tally *tally, const struct visit *visit,
				     struct profile *profile, struct run *run)
{
	const struct sites *sites = visit->module->sites;
	struct module *module = profile_module(
		profile, sites->name,
		visit->module->is_executable ? MODULE_KIND_EXECUTABLE : MODULE_KIND_LIBRARY);
	struct function *function = profile_function(
		profile, module,
		resolver_function(sites->resolver, sites_entry(sites, visit->function)->address));

	profile_add_build(profile, module,
			  (struct module_build){ sites->build.id, tally->start_ms });
	if (function->first == ABSENT) {
		g_ptr_array_add(run->order, function);
		function->first = run->order->len;
		function->since_ms = function->until_ms = tally->start_ms;
	}
	function->hits = MAX(count_or_zero(function->hits), visit->hits);
	add_blocks(tally, visit, function);
	return function;
}

struct profile *tally_profile(struct tally *tally)
{
	g_autofree uint32_t *positions = g_new(uint32_t, tally->visits->len);
	struct profile *profile;
	struct run *run;

	if (!tally->visits->len)
		return NULL;
	tally_begin_interval(tally, tally->interval + 1);
	profile = profile_new();
	run = profile_add_run(profile,
			      &(struct run){ .id = (uint64_t)g_random_int() << 32 | g_random_int(),
					     .weight = 1,
					     .start_ms = tally->start_ms,
					     .interval_ms = tally->interval_ms,
					     .intervals = tally->busy_intervals });
	for (guint i = 0; i < tally->visits->len; i++) {
		const struct visit *visit = &g_array_index(tally->visits, struct visit, i);

		positions[i] = (uint32_t)add_function(tally, visit, profile, run)->first - 1;
	}
	set_sample_store(tally->sets, positions, run);
	profile->run_count = 1;
	profile_normalise(profile);
	return profile;
}
