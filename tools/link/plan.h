/* SPDX-License-Identifier: MIT */
/* The input sections that a link is to put first, in their order. */
#pragma once

#include "fit/arrangement.h"

/* Why a linker cannot be told of a section. */
enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_LTO, /* its object lasted only as long as the link */
	OBSTACLE_NO_COPY, /* its object is not in the command, or is of another byte order */
	OBSTACLE_NO_SYMBOL, /* data has the same name */
	OBSTACLE_OTHER_OUTPUT, /* it is not for .text */
	OBSTACLE_COUNT,
};

struct move {
	const struct input_section *section;
	const struct release_function *function; /* one that it holds, or NULL */
	const char *label; /* the marker that it holds, or NULL */
	uint32_t group; /* rises along the plan. Only in a hot one does the order matter. */
	uint64_t passenger_bytes; /* what the linker would move along, for having its name */
	bool is_hot;
	enum obstacle obstacle;
};

/* Every section stays between the same markers. */
GArray *plan_moves(const struct arrangement *arrangement, const GArray *markers);

static inline struct move *move_at(const GArray *moves, size_t index)
{
	return &g_array_index(moves, struct move, index);
}
