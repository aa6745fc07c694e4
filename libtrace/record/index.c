/* SPDX-License-Identifier: MIT */
#include "record/index.h"

#define BRANCHES ARRAY_SIZE(((struct cell *)0)->branches)
#define NEARBY_BITS 12
#define SHARED_PATH_BITS 12

/*
 * Keys of nearby code start on one path. Functions mostly have their first calls
 * close to their neighbours', so that path is then in the processor's cache.
 */
static uint64_t path_of(const struct cell_key *key, uint64_t hash)
{
	uint64_t shared = key->kind;

	for (size_t i = 0; i < ARRAY_SIZE(key->words); i++)
		shared = record_mix(shared, key->words[i] >> NEARBY_BITS);
	return hash << SHARED_PATH_BITS | shared >> (64 - SHARED_PATH_BITS);
}

struct cell *index_get(const struct cell_key *key, uint64_t hash, struct cell *new)
{
	uint64_t path = path_of(key, hash);
	uint32_t *link = &record.run->roots[path % INDEX_ROOTS];

	path /= INDEX_ROOTS;
	for (uint64_t left = UINT64_MAX / INDEX_ROOTS; left; left /= BRANCHES, path /= BRANCHES) {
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
		link = &cell->branches[path % BRANCHES];
	}
	return new;
}
