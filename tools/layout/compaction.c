/* SPDX-License-Identifier: MIT */
/*
 * A page that ran also holds functions that did not. The pages around it tell how many: if all
 * those that begin a function ran too, the code there is dense, as it is once it has been ordered.
 * The figures are round ones that fit Clang, CPython, Redis and SQLite.
 */
#include "layout/compaction.h"

#include <math.h>

#include "base/bitset.h"

#define NEIGHBOURS 12 /* on each side */
#define SHARE_WHEN_ALONE 0.45
#define STEEPNESS 16

static double density_around(const uint64_t *executed, const uint64_t *entered, uint64_t page,
			     uint64_t pages)
{
	double all = 1, ran = 1;

	for (uint64_t i = page - MIN(page, NEIGHBOURS); i < MIN(pages, page + NEIGHBOURS + 1);
	     i++) {
		all += bitset_has(entered, i);
		ran += bitset_has(entered, i) && bitset_has(executed, i);
	}
	return ran / all;
}

uint64_t compaction_pages(const uint64_t *executed, const uint64_t *entered, uint64_t pages)
{
	double left = 0;

	bitset_for_each(page, executed, pages)
		left += SHARE_WHEN_ALONE +
			(1 - SHARE_WHEN_ALONE) *
				pow(density_around(executed, entered, page, pages), STEEPNESS);
	return (uint64_t)ceil(left);
}
