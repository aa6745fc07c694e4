/* SPDX-License-Identifier: MIT */
/* What `order` and `verify` share for blocks: which recorded ones still fit a binary. */
#pragma once

#include "fit/fitting.h"

/* A function of the profile, and those of its blocks that stay in it. */
struct split {
	const struct function *function;
	const struct block_set *set;
};

struct splitting {
	GArray *splits;
	GPtrArray *changed; /* the symbols whose blocks are no longer those that were recorded */
	uint64_t kept_bytes, all_bytes; /* of the functions that are split; 0 without a binary */
};

typedef struct splitting Splitting;

/* Each function as it was last recorded. Fails if none has blocks. */
bool splitting_of_modules(struct splitting *splitting, const struct profile *profile,
			  const GPtrArray *modules, GError **error);

/* Fails too if the binary has no map that we can read: with ERROR_NOT_FOUND if none at all. */
bool splitting_of_fit(struct splitting *splitting, const struct fitting *fitting, GError **error);

void splitting_clear(struct splitting *splitting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splitting, splitting_clear)

bool fitting_has_blocks(const struct fitting *fitting);
