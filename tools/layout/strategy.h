/* SPDX-License-Identifier: MIT */
/* The ways to order code. */
#pragma once

#include "layout/workload.h"

struct strategy {
	const char *name;
	/* Rearranges the numbers of all the units, which come in order of first call. */
	void (*arrange)(const struct workload *workload, GArray *order);
};

/* NULL gives the default. */
const struct strategy *strategy_find(const char *name, GError **error);

/* From the default on, this goes through all of them, up to a NULL. */
const struct strategy *strategy_after(const struct strategy *strategy);

/* The numbers of the units, as uint32_t, in the order in which they should be linked. */
GArray *strategy_order(const struct strategy *strategy, const struct workload *workload);

void arrange_by_working_set(const struct workload *workload, GArray *order);
void arrange_by_call_graph(const struct workload *workload, GArray *order);

/* The calls, with each pair of different units once, heaviest first. */
GArray *calls_between_units(const struct workload *workload);

int function_compare_by_hits(const void *a, const void *b);
int function_compare_by_calls(const void *a, const void *b);
int function_compare_by_first_call(const void *a, const void *b);
