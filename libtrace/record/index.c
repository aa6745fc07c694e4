/* SPDX-License-Identifier: MIT */
#include "record/index.h"

#define BRANCHES ARRAY_SIZE(((struct cell *)0)->branches)

struct cell *index_get(const struct cell_key *key, uint64_t hash, struct cell *new)
{
	uint32_t *link = &record.run->roots[hash % INDEX_ROOTS];

	hash /= INDEX_ROOTS;
	for (uint64_t left = UINT64_MAX / INDEX_ROOTS; left; left /= BRANCHES, hash /= BRANCHES) {
		struct cell *cell;
		uint32_t unit;

		if (new && !load(link))
			compare_swap(link, 0, record_unit_of(new));
		unit = load(link);
		cell = record_cell_at(unit, sizeof(*cell));
		if (!cell)
			break;
		if (cell_has_key(cell, key))
			return record_cell_at(unit, key->size);
		link = &cell->branches[hash % BRANCHES];
	}
	return new;
}
