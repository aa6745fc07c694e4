/* SPDX-License-Identifier: MIT */
/* Finds where a link has gathered the code that ran. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum heat {
	HEAT_COLD,
	HEAT_NEUTRAL, /* it did not run, but an order may have brought it along */
	HEAT_HOT,
};

struct heated_code {
	uint64_t size;
	enum heat heat;
};

struct hot_range {
	size_t first, end;
};

/* The stretch of the code, given in address order, with the most that is hot and little cold. */
struct hot_range hot_range_find(const struct heated_code *code, size_t count);
