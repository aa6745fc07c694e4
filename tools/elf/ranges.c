/* SPDX-License-Identifier: MIT */
#include "elf/ranges.h"

#include "base/sorted.h"
#include "base/text.h"

GArray *ranges_new(void)
{
	return g_array_new(false, false, sizeof(struct range));
}

void ranges_add(GArray *ranges, uint64_t start, uint64_t end, uint32_t depth, void *owner)
{
	struct range range = { start, end, owner, depth, 0 };

	g_array_append_val(ranges, range);
}

static int compare_ranges(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->depth, b->depth);
}

/* Goes outwards from the range numbered `from`, counting from 1, to one that holds the address. */
static uint32_t first_holding(const GArray *ranges, uint32_t from, uint64_t address)
{
	while (from && g_array_index(ranges, struct range, from - 1).end <= address)
		from = g_array_index(ranges, struct range, from - 1).enclosing;
	return from;
}

void ranges_sort(GArray *ranges)
{
	g_array_sort(ranges, compare_ranges);
	for (uint32_t i = 0; i < ranges->len; i++) {
		struct range *range = &g_array_index(ranges, struct range, i);

		range->enclosing = first_holding(ranges, i, range->start);
	}
}

const struct range *ranges_holding(const GArray *ranges, uint64_t address)
{
	uint32_t found = first_holding(ranges, COUNT_UP_TO(ranges, struct range, address), address);

	return found ? &g_array_index(ranges, struct range, found - 1) : NULL;
}

void *ranges_find(const GArray *ranges, uint64_t address)
{
	const struct range *range = ranges_holding(ranges, address);

	return range ? range->owner : NULL;
}
