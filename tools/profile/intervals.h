/* SPDX-License-Identifier: MIT */
/* From the edges that fired in each interval, to functions' hits and the run's sets. */
#pragma once

#include "profile/profile.h"
#include "profile/raw.h"

/* What an edge of the record turned out to be. All are NULL if it has no name. */
struct named_edge {
	struct function *callee;
	struct function *caller; /* NULL if the call came from outside the instrumented modules */
	struct function *holder; /* whose machine code made the call */
};

/* Functions' indices are their positions in the run's order. */
void intervals_resolve(const struct raw_record *record, const struct named_edge *edges,
		       struct run *run);
