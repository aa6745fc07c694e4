/* SPDX-License-Identifier: MIT */
#include "layout/strategy.h"

#include "base/choice.h"
#include "base/text.h"

#define FUNCTION(pointer) (*(const struct function *const *)(pointer))
#define FALLING(a, b, count) \
	COMPARE(count_or_zero(FUNCTION(b)->count), count_or_zero(FUNCTION(a)->count))

int function_compare_by_first_call(const void *a, const void *b)
{
	int order = COMPARE(FUNCTION(a)->first, FUNCTION(b)->first);

	return order ? order : function_compare(FUNCTION(a), FUNCTION(b));
}

int function_compare_by_hits(const void *a, const void *b)
{
	int order = FALLING(a, b, hits);

	if (!order)
		order = FALLING(a, b, calls);
	return order ? order : function_compare_by_first_call(a, b);
}

int function_compare_by_calls(const void *a, const void *b)
{
	int order = FALLING(a, b, calls);

	return order ? order : function_compare_by_hits(a, b);
}

/* The first is the default. */
static const struct strategy strategies[] = {
	{ "hits", function_compare_by_hits },
	{ "calls", function_compare_by_calls },
	{ "startup", function_compare_by_first_call },
};

const struct strategy *strategy_find(const char *name, GError **error)
{
	return CHOOSE(strategies, "strategy", name, error);
}

GPtrArray *strategy_order(const struct strategy *strategy, const struct profile *profile,
			  const GPtrArray *modules)
{
	GPtrArray *order = g_ptr_array_new();

	for (guint m = 0; m < modules->len; m++) {
		const struct module *module = modules->pdata[m];

		for (uint32_t i = 0; i < module->function_count; i++) {
			struct function *function =
				profile->functions->pdata[module->first_function + i];

			if (function->first != ABSENT)
				g_ptr_array_add(order, function);
		}
	}
	g_ptr_array_sort(order, strategy->compare);
	return order;
}
