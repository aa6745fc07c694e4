/* SPDX-License-Identifier: MIT */
/* A module that is recorded with jumps: its plan, and what the recorder must know besides. */
#pragma once

#include "arch/stub.h"
#include "record/jumps/board.h"
#include "record/release/watched-module.h"

struct jump_plan {
	struct watched_module module;
	struct plan *plan;
	size_t plan_bytes;
	GArray *entries; /* the one that each mark stands for, as uint32_t */
	uint8_t (*originals)[JUMP_BYTES]; /* the module's bytes at each site, and then at each link
					   */
	struct stub_data data;
	bool is_32_bit;
	GArray *transfers; /* NULL unless calls are counted; see survey_transfers() */
	GHashTable *jumpers; /* by entry, plus 1: the one that jumps to it, or NONE if several do */

	bool may_be_mapped; /* from an image, which /proc/PID/maps would show in its file's place */
	uint32_t uses; /* by agents */
	struct board_file plan_file, image_file, stubs_file;
	uint64_t image_distance; /* from the bias to the region that the image leads to */
};

extern const struct watch_method jump_method;

static inline struct jump_plan *jump_plan_of(const struct watched_module *module)
{
	return (struct jump_plan *)module;
}

static inline uint32_t jump_plan_entry(const struct jump_plan *plan, uint32_t mark)
{
	return g_array_index(plan->entries, uint32_t, mark);
}
