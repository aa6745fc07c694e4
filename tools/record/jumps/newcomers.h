/* SPDX-License-Identifier: MIT */
/* The modules of a process that are to get jumps from outside, and have none yet. */
#pragma once

#include "record/jumps/jumper.h"

struct newcomer {
	struct jump_plan *plan;
	uint64_t bias;
	bool is_executable;
};

GArray *newcomers_find(struct jumper *jumper, const struct memory_map *map, pid_t thread);

/* Fails if the code of any is in shared memory, where other processes would meet the jumps. */
bool newcomers_check_private(const GArray *modules, const struct memory_map *map, GError **error);
