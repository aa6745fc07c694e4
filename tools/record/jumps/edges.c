/* SPDX-License-Identifier: MIT */
/*
 * A function that is entered by a tail call has its caller's return address. So all
 * that arrived with one address are looked at together: the code shows which of them
 * was called there, and which of them jump to others.
 */
#include "record/jumps/edges.h"

#include <stdlib.h>

#include "base/extent.h"
#include "base/sorted.h"
#include "base/text.h"

#define ADDRESS_MASK (UINT64_MAX >> EDGE_SITE_BITS)
#define OPERAND_BYTES 4

struct arrival {
	uint64_t from; /* the return address's low bits, or 0 */
	uint32_t placement, entry;
	uint64_t calls, calls_left;
};

static int compare_arrivals(const void *left, const void *right)
{
	const struct arrival *a = left, *b = right;

	if (a->from != b->from)
		return COMPARE(a->from, b->from);
	return a->placement != b->placement ? COMPARE(a->placement, b->placement) :
					      COMPARE(a->entry, b->entry);
}

static void add_arrivals(const struct placement *placement, uint32_t index, GArray *arrivals)
{
	const struct jump_plan *plan = placement->plan;
	const struct stub_cell *cells = placement_cells(placement, PART_EDGES);

	for (uint32_t i = 0; i < plan->data.edge_cells; i++) {
		const struct stub_cell cell = cells[i];
		uint32_t site = (cell.key & ((1u << EDGE_SITE_BITS) - 1)) - 1;

		if (cell.calls && site < plan->entries->len)
			g_array_append_vals(arrivals,
					    (&(struct arrival){ cell.key >> EDGE_SITE_BITS, index,
								jump_plan_entry(plan, site),
								cell.calls, cell.calls }),
					    1);
	}
}

static struct watched_function function_of(const struct jump_run *run,
					   const struct arrival *arrival)
{
	return (struct watched_function){ jump_run_placement(run, arrival->placement)->counts,
					  arrival->entry };
}

static void credit(const struct jump_run *run, struct watched_function caller,
		   struct arrival *arrival, uint64_t most)
{
	uint64_t calls = MIN(arrival->calls_left, most);

	arrival->calls_left -= calls;
	if (calls)
		run_counts_add_calls(run->counts, caller, function_of(run, arrival), calls);
}

static const struct transfer *first_transfer(const struct jump_plan *plan, uint64_t address)
{
	return &g_array_index(plan->transfers, struct transfer,
			      COUNT_UP_TO(plan->transfers, struct transfer, address - 1));
}

static bool is_before(const struct jump_plan *plan, const struct transfer *transfer, uint64_t end)
{
	return transfer < &g_array_index(plan->transfers, struct transfer, plan->transfers->len) &&
	       transfer->address < end;
}

/* The function that the call before this link address names, if it names one. */
static struct watched_function called_at(const struct placement *placement, uint64_t address)
{
	const struct transfer *call = first_transfer(placement->plan, address - OPERAND_BYTES);

	return is_before(placement->plan, call, address - OPERAND_BYTES + 1) && call->is_call ?
		       (struct watched_function){ placement->counts, call->to } :
		       (struct watched_function){ 0 };
}

static bool is_same(struct watched_function a, struct watched_function b)
{
	return a.module == b.module && a.entry == b.entry;
}

static void credit_jumps(const struct jump_run *run, const struct arrival *jumper,
			 struct arrival *group, size_t count, struct watched_function called)
{
	const struct jump_plan *plan = jump_run_placement(run, jumper->placement)->plan;
	const struct entry *entry = entry_at(plan->module.entries, jumper->entry);
	uint64_t calls = jumper->calls;

	for (const struct transfer *jump = first_transfer(plan, entry->address);
	     is_before(plan, jump, entry->address + entry->size); jump++) {
		struct arrival key = { jumper->from, jumper->placement, jump->to, 0, 0 };
		struct arrival *target =
			jump->is_call ? NULL :
					bsearch(&key, group, count, sizeof(key), compare_arrivals);
		uint64_t share;

		if (!target || is_same(function_of(run, target), called))
			continue;
		share = MIN(calls, target->calls_left);
		credit(run, function_of(run, jumper), target, share);
		calls -= share;
	}
}

static void credit_group(const struct jump_run *run, struct arrival *group, size_t count)
{
	const struct placement *place = NULL;
	struct watched_function holder = jump_run_caller(run, group->from, ADDRESS_MASK, &place);
	struct watched_function called = { 0 };

	if (place)
		called = called_at(place, (group->from - place->bias) & ADDRESS_MASK);
	for (size_t i = 0; count > 1 && i < count; i++)
		credit_jumps(run, &group[i], group, count, called);
	for (size_t i = 0; i < count; i++)
		credit(run,
		       !called.module || is_same(function_of(run, &group[i]), called) ? holder :
											called,
		       &group[i], UINT64_MAX);
}

/* Such as the cold part of a function, which is entered with no return address. */
static void credit_jumper(const struct jump_run *run, struct arrival *arrival)
{
	const struct placement *placement = jump_run_placement(run, arrival->placement);
	struct watched_function caller = { 0 };
	void *jumper;

	if (g_hash_table_lookup_extended(placement->plan->jumpers,
					 GUINT_TO_POINTER(arrival->entry + 1), NULL, &jumper) &&
	    GPOINTER_TO_UINT(jumper) != NONE)
		caller = (struct watched_function){ placement->counts, GPOINTER_TO_UINT(jumper) };
	credit(run, caller, arrival, UINT64_MAX);
}

static uint64_t take_overflow(const struct jump_run *run, const struct placement *placement)
{
	const struct stub_cell *cells = placement_cells(placement, PART_CALLERS);
	uint64_t all = 0;

	for (uint32_t site = 0; site < placement->plan->entries->len; site++) {
		struct watched_function callee = { placement->counts,
						   jump_plan_entry(placement->plan, site) };
		uint64_t calls = cells[site].calls;

		if (calls)
			run_counts_add_calls(run->counts, (struct watched_function){ 0 }, callee,
					     calls);
		all += calls;
	}
	return all;
}

uint64_t edges_take(const struct jump_run *run)
{
	g_autoptr(GArray) arrivals = g_array_new(false, false, sizeof(struct arrival));
	struct arrival *all;
	uint64_t overflow = 0;

	for (guint i = 0; i < run->placements->len; i++) {
		add_arrivals(jump_run_placement(run, i), i, arrivals);
		overflow += take_overflow(run, jump_run_placement(run, i));
	}
	g_array_sort(arrivals, compare_arrivals);
	all = (struct arrival *)arrivals->data;
	for (guint first = 0, next = 0; first < arrivals->len; first = next) {
		while (++next < arrivals->len && all[first].from &&
		       all[next].from == all[first].from)
			continue;
		if (all[first].from)
			credit_group(run, all + first, next - first);
		else
			credit_jumper(run, all + first);
	}
	return overflow;
}
