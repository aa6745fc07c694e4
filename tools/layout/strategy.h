/* SPDX-License-Identifier: MIT */
/* The ways to order a module's functions. */
#pragma once

#include "profile/profile.h"

struct strategy {
	const char *name;
	GCompareFunc compare;
};

/* NULL gives the default. */
const struct strategy *strategy_find(const char *name, GError **error);

/* The modules' functions that ran, in the order in which they should be linked. */
GPtrArray *strategy_order(const struct strategy *strategy, const struct profile *profile,
			  const GPtrArray *modules);

int function_compare_by_hits(const void *a, const void *b);
int function_compare_by_calls(const void *a, const void *b);
int function_compare_by_first_call(const void *a, const void *b);
