/* SPDX-License-Identifier: MIT */
/* Units that are always needed together. No layout gains by parting them. */
#pragma once

#include "layout/workload.h"

#define MAX_NEEDS 256
#define SIGNATURE_WORDS (MAX_NEEDS / 64)

/* Which needs something is in: a bit for each. */
struct signature {
	uint64_t words[SIGNATURE_WORDS];
};

struct group {
	struct signature signature;
	uint64_t bytes;
	uint32_t first, count; /* its stretch of the grouping's units */
};

struct grouping {
	GArray *groups; /* sorted by signature, so that neighbours are alike */
	GArray *units; /* within a group, in the order that they came in */
	double (*byte_weights)[256]; /* for each byte of a signature, by its value; 1 in all */
};

/* order has the units by first call. Its prefixes, the start-up, are needs too. */
void grouping_init(struct grouping *grouping, const struct workload *workload, const GArray *order);
void grouping_clear(struct grouping *grouping);

/* The total weight of the needs that are in either signature. */
static inline double grouping_weight(const struct grouping *grouping, const struct signature *a,
				     const struct signature *b)
{
	double weight = 0;

	for (size_t i = 0; i < SIGNATURE_WORDS; i++) {
		size_t byte = i * 8;

		for (uint64_t word = a->words[i] | b->words[i]; word; word >>= 8)
			weight += grouping->byte_weights[byte++][word & 0xff];
	}
	return weight;
}
