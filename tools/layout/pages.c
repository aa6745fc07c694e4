/* SPDX-License-Identifier: MIT */
/*
 * A function that runs executes its first page. Each later page of it is only
 * likely to be executed, and the more of the function it holds, the likelier.
 */
#include "layout/pages.h"

#include "base/bitset.h"
#include "base/text.h"

#define EVEN_ODDS_BYTES 400.0 /* a tail of this size is reached half of the time */

/* Adds up the chances of blocks, which must be touched in rising order. */
struct tally {
	uint64_t block_bytes, block;
	double untouched; /* the chance of that, for the current block */
	double total;
};

static void touch(struct tally *tally, uint64_t block, double chance)
{
	if (block > tally->block) {
		tally->block = block;
		tally->untouched = 1;
	}
	tally->total += tally->untouched * chance;
	tally->untouched *= 1 - chance;
}

static void touch_extent(struct tally *tally, const struct extent *extent)
{
	uint64_t first = extent->address / tally->block_bytes, end = extent->address + extent->size;

	touch(tally, first, 1);
	for (uint64_t block = first + 1; block * tally->block_bytes < end; block++) {
		double rest = (double)(end - block * tally->block_bytes);

		rest = MIN(rest, (double)tally->block_bytes);
		touch(tally, block, extent->unit == NONE ? 1 : rest / (rest + EVEN_ODDS_BYTES));
	}
}

static struct footprint footprint_of(const GArray *extents, const uint64_t *units)
{
	struct tally pages = { .block_bytes = PAGE_BYTES, .untouched = 1 };
	struct tally windows = { .block_bytes = WINDOW_BYTES, .untouched = 1 };

	for (guint i = 0; i < extents->len; i++) {
		const struct extent *extent = &g_array_index(extents, struct extent, i);

		if (extent->unit == NONE || !units || bitset_has(units, extent->unit)) {
			touch_extent(&pages, extent);
			touch_extent(&windows, extent);
		}
	}
	return (struct footprint){ pages.total, windows.total };
}

static int compare_extents(const void *a, const void *b)
{
	return COMPARE(((const struct extent *)a)->address, ((const struct extent *)b)->address);
}

/* One layout is asked about again and again, and GLib's sort is no quicker the second time. */
static void sort_extents(GArray *extents)
{
	const struct extent *all = (const struct extent *)extents->data;
	guint sorted = 1;

	while (sorted < extents->len && all[sorted - 1].address <= all[sorted].address)
		sorted++;
	if (sorted < extents->len)
		g_array_sort(extents, compare_extents);
}

struct footprint pages_predict(const struct workload *workload, GArray *extents)
{
	struct footprint sum = { 0, 0 };
	double weight = 0;

	sort_extents(extents);
	for (guint i = 0; i < workload->runs->len; i++) {
		const struct need *run = &g_array_index(workload->runs, struct need, i);
		struct footprint footprint = footprint_of(extents, run->units);

		sum.pages += run->weight * footprint.pages;
		sum.windows += run->weight * footprint.windows;
		weight += run->weight;
	}
	return weight > 0 ? (struct footprint){ sum.pages / weight, sum.windows / weight } :
			    footprint_of(extents, NULL);
}

struct footprint pages_predict_largest(const struct workload *workload, GArray *extents)
{
	struct footprint largest = pages_predict(workload, extents);

	for (guint i = 0; i < workload->runs->len; i++) {
		struct footprint each =
			footprint_of(extents, g_array_index(workload->runs, struct need, i).units);

		if (each.windows > largest.windows)
			largest = each;
	}
	return largest;
}

uint64_t *pages_place(const struct workload *workload, const GArray *order, uint64_t start)
{
	uint64_t *addresses = g_new0(uint64_t, workload->units->len + 1);

	for (guint i = 0; i < order->len; i++) {
		uint32_t index = g_array_index(order, uint32_t, i);
		const struct unit *unit = workload_unit(workload, index);

		addresses[index] = round_up(start, unit->alignment);
		start = addresses[index] + unit->size;
	}
	return addresses;
}
