/* SPDX-License-Identifier: MIT */
/* Nested address ranges, and the innermost one at an address. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct range {
	uint64_t start, end;
	void *owner;
	uint32_t depth;
	uint32_t enclosing; /* the index of the range around it, plus 1 */
};

GArray *ranges_new(void);
void ranges_add(GArray *ranges, uint64_t start, uint64_t end, uint32_t depth, void *owner);

/* Once, between the last ranges_add() and the first ranges_find(). */
void ranges_sort(GArray *ranges);
void *ranges_find(const GArray *ranges, uint64_t address);
const struct range *ranges_holding(const GArray *ranges, uint64_t address);
