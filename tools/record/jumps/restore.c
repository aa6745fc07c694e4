/* SPDX-License-Identifier: MIT */
/* Taking the jumps out of a process that we attached to, and out of those that it has forked. */
#include "process/hold.h"
#include "record/jumps/jumper.h"
#include "record/jumps/outside.h"
#include "record/jumps/planner.h"

#define MAX_TRIES 20 /* to find no thread in a stub */
#define PAUSE_US 2000
#define MAX_SEARCHES 10

struct restoring {
	const struct jumper *jumper;
	bool is_in_stub;
};

static bool has_region(const struct jumper *jumper, const struct memory_map *map, uint64_t region)
{
	for (guint i = 0; i < map->shared->len; i++)
		if (memory_map_shared(map, i)->start == region)
			return jumper_owns(jumper, memory_map_shared(map, i));
	return false;
}

/* A library that has been unloaded has nothing to restore. */
static void restore_code(const struct jump_run *run, int memory)
{
	g_autofree struct outside *outside = g_new(struct outside, 1);

	for (guint i = 0; i < run->placements->len; i++) {
		outside_init(outside, jump_run_placement(run, i), memory);
		if (outside->installation.region)
			outside_restore(outside);
	}
}

static bool is_in_use(const struct placement *placement, const GArray *addresses)
{
	const struct plan *plan = placement->plan->plan;

	for (guint i = 0; i < addresses->len; i++) {
		uint64_t address = g_array_index(addresses, uint64_t, i);
		const struct plan_site *link =
			plan_site_over(plan_links(plan), plan->link_count,
				       address + 1 - placement->bias - plan->origin);

		if (address - placement->region < plan_region_bytes(plan) ||
		    (link && link->patch == PATCH_ISLAND))
			return true;
	}
	return false;
}

static GArray *find_instructions(const struct hold *hold)
{
	GArray *addresses = hold_find_interrupted(hold);
	struct registers registers;

	for (guint i = 0; i < hold->threads->len; i++)
		if (registers_read(g_array_index(hold->threads, pid_t, i), &registers))
			g_array_append_vals(addresses,
					    &(uint64_t){ registers_instruction(&registers) }, 1);
	return addresses;
}

static void unmap_regions(struct hold *hold, const GPtrArray *placements)
{
	struct injection injection;

	if (!placements->len || !hold_begin_injection(hold, &injection, NULL))
		return;
	for (guint i = 0; i < placements->len; i++) {
		const struct placement *placement = placements->pdata[i];

		injection_call(&injection, &(struct injected_call){
						   CALL_MUNMAP,
						   { placement->region,
						     plan_region_bytes(placement->plan->plan) } });
	}
	injection_end(&injection);
}

static bool restore_held(struct hold *hold, void *data, G_GNUC_UNUSED GError **error)
{
	struct restoring *restoring = data;
	const struct jump_run *run = restoring->jumper->own_run;
	g_autoptr(GArray) instructions = find_instructions(hold);
	g_autofree struct outside *outside = g_new(struct outside, 1);
	g_autoptr(GPtrArray) unused = g_ptr_array_new();

	restore_code(run, hold->memory);
	for (guint i = 0; i < run->placements->len; i++) {
		struct placement *placement = jump_run_placement(run, i);

		outside_init(outside, placement, hold->memory);
		/* Jumps stay in code that has since been made read-only, and need their stubs. */
		if (!has_region(restoring->jumper, &hold->map, placement->region) ||
		    outside_has_jumps(outside))
			continue;
		if (is_in_use(placement, instructions)) {
			restoring->is_in_stub = true;
			continue;
		}
		outside_restore_islands(outside);
		g_ptr_array_add(unused, placement);
	}
	unmap_regions(hold, unused);
	return true;
}

/* If it cannot be held, as under a debugger, it keeps the stubs, and nothing leads to them. */
static void restore_process(const struct jumper *jumper, pid_t process)
{
	struct restoring restoring = { jumper, true };
	g_auto(descriptor) memory = -1;

	for (int tries = 0; restoring.is_in_stub && tries < MAX_TRIES; tries++) {
		g_usleep(tries ? PAUSE_US : 0);
		restoring.is_in_stub = false;
		if (hold_process(&(struct hold_job){ process, NULL, restore_held, &restoring },
				 NULL))
			continue;
		memory = process_open_memory(process_live_thread(process));
		restore_code(jumper->own_run, memory);
	}
}

void jumper_restore(struct jumper *jumper)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	bool has_found = true;

	if (jumper_is_in(jumper, jumper->request->process))
		restore_process(jumper, jumper->request->process);
	g_hash_table_add(seen, GINT_TO_POINTER(jumper->request->process));
	for (int i = 0; i < MAX_SEARCHES && has_found && jump_run_is_live(jumper->own_run); i++) {
		g_autoptr(GArray) all = process_list();

		has_found = false;
		for (guint j = 0; j < all->len; j++) {
			pid_t process = g_array_index(all, pid_t, j);

			if (!g_hash_table_add(seen, GINT_TO_POINTER(process)) ||
			    !jumper_is_in(jumper, process))
				continue;
			restore_process(jumper, process);
			has_found = true;
		}
	}
}
