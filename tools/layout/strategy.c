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

#define UNIT(pointer) workload_unit(workload, *(const uint32_t *)(pointer))

/* GLib's sorts are stable, so each of these keeps the order of the one before among equals. */
static int compare_first_calls(const void *a, const void *b, void *workload)
{
	return COMPARE(UNIT(a)->first, UNIT(b)->first);
}

static int compare_hits(const void *a, const void *b, void *workload)
{
	return COMPARE(UNIT(b)->hits, UNIT(a)->hits);
}

static int compare_calls(const void *a, const void *b, void *workload)
{
	return COMPARE(UNIT(b)->calls, UNIT(a)->calls);
}

static void arrange_by_hits(const struct workload *workload, GArray *order)
{
	g_array_sort_with_data(order, compare_calls, (void *)workload);
	g_array_sort_with_data(order, compare_hits, (void *)workload);
}

static void arrange_by_calls(const struct workload *workload, GArray *order)
{
	g_array_sort_with_data(order, compare_hits, (void *)workload);
	g_array_sort_with_data(order, compare_calls, (void *)workload);
}

/* The first is the default. */
static const struct strategy strategies[] = {
	{ "working-set", arrange_by_working_set },
	{ "startup", NULL },
	{ "callgraph", arrange_by_call_graph },
	{ "hits", arrange_by_hits },
	{ "calls", arrange_by_calls },
};

const struct strategy *strategy_find(const char *name, GError **error)
{
	return CHOOSE(strategies, "strategy", name, error);
}

const struct strategy *strategy_after(const struct strategy *strategy)
{
	return strategy + 1 < strategies + G_N_ELEMENTS(strategies) ? strategy + 1 : NULL;
}

GArray *strategy_order(const struct strategy *strategy, const struct workload *workload)
{
	GArray *order = g_array_sized_new(false, false, sizeof(uint32_t), workload->units->len);

	for (uint32_t i = 0; i < workload->units->len; i++)
		g_array_append_val(order, i);
	g_array_sort_with_data(order, compare_first_calls, (void *)workload);
	if (strategy->arrange && order->len > 1)
		strategy->arrange(workload, order);
	return order;
}
