/* SPDX-License-Identifier: MIT */
/* From the edges that fired in each interval, to functions' hits and the run's sets. */
#pragma once

#include "profile/profile.h"
#include "store/raw.h"

/* What an edge of the record turned out to be. All are NULL if it has no name. */
struct named_edge {
	struct function *callee;
	struct function *caller; /* NULL if the call came from outside the instrumented modules */
	struct function *holder; /* whose machine code made the call */
};

/* Functions' indices are their positions in the run's order. */
void intervals_resolve(const struct raw_record *record, const struct named_edge *edges,
		       struct run *run);

/* The distinct sets of a run: past the limit, those that hash lowest. */
GArray *set_sample_new(void);

/* Takes the set's members, which are so many words long. */
void set_sample_add(GArray *sample, struct function_set set, size_t words);

/* Gives the run its sets. `positions` maps their members to its order; NULL leaves them alone. */
void set_sample_store(const GArray *sample, const uint32_t *positions, struct run *run);
