/* SPDX-License-Identifier: MIT */
/* How one profile differs from another, and whether the order would gain by it. */
#pragma once

#include "fit/fitting.h"

struct file_change {
	const char *module, *file; /* the file is NULL if it is unknown */
	uint64_t came_bytes, went_bytes;
};

struct difference {
	GPtrArray *came, *went; /* of the profiles' functions, the largest first */
	GArray *files; /* the most changed first */
	bool improves;

	/* With a binary: what the new runs need in each profile's order. */
	const char *binary;
	struct footprint old_order, new_order;
};

typedef struct difference Difference;

void difference_find(struct difference *difference, const struct profile *old,
		     const struct profile *new);

/* The two are fitted to the same binary. This decides anew whether the order improves. */
void difference_weigh(struct difference *difference, const struct fitting *old,
		      const struct fitting *new);
void difference_clear(struct difference *difference);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Difference, difference_clear)
