/* SPDX-License-Identifier: MIT */
#include "fit/arrangement.h"

#include "base/bitset.h"
#include "fit/code-graph.h"

/* A large program's kinds are left out several at a time, so that its forecast takes seconds. */
#define LEAST_FOLDS 8
#define FUNCTIONS_IN_ALL_FOLDS 400000
/* If that much of it ran, too, a sample of the kinds is enough. */
#define LEAST_KINDS_TRIED 24

#define KINDS_TO_CHOOSE_BY 4
#define WORTH_A_CHANGE 0.995

/* The first is the default. Broad training leaves less to find, and then smaller tiers do better.
 */
static const struct tier_sizes tier_choices[] = {
	{ { 0.015, 0.05, 0.27 } }, { { 0.03, 0.12, 0.5 } },  { { 0.01, 0.03, 0.12 } },
	{ { 0.01, 0.03, 0.03 } },  { { 0.01, 0.01, 0.01 } },
};

/* An order that is made without some kinds of work. */
struct fold {
	const struct arrangement *arrangement;
	uint32_t number, count;
	GArray *sequence;
	uint64_t *ran; /* a bitset of functions */
	GArray *ranking;
};

/* `left_out` is a bitset of units, or NULL. */
static uint64_t *functions_that_ran(const struct fit_units *units, const uint64_t *left_out)
{
	uint64_t *ran = bitset_new(units->fit->release->functions->len);

	for (uint32_t i = 0; i < units->fit->release->functions->len; i++)
		if (fit_needs(units->fit, i) &&
		    !(left_out && bitset_has(left_out, units->unit_of[i])))
			bitset_add(ran, i);
	return ran;
}

/* Without a strategy, the code that ran keeps the order that it has with all the kinds. */
static void fold_init(struct fold *fold, const struct strategy *strategy)
{
	const struct arrangement *arrangement = fold->arrangement;
	const struct workload *all = arrangement->units->workload;
	struct workload training =
		kinds_select(&arrangement->kinds, all, fold->count, fold->number, false);
	g_autofree uint64_t *left_out = kinds_units_left_out(all, &training);
	g_autoptr(GArray) order =
		strategy ? strategy_order(strategy, &training) : g_array_ref(arrangement->sequence);

	fold->sequence = g_array_new(false, false, sizeof(uint32_t));
	for (guint i = 0; i < order->len; i++)
		if (!bitset_has(left_out, g_array_index(order, uint32_t, i)))
			g_array_append_vals(fold->sequence, &g_array_index(order, uint32_t, i), 1);
	fold->ran = functions_that_ran(arrangement->units, left_out);
	fold->ranking = likely_rank(&arrangement->graph, fold->ran);
	kinds_clear_selection(&training);
}

static void fold_clear(struct fold *fold)
{
	g_array_unref(fold->sequence);
	g_free(fold->ran);
	g_array_unref(fold->ranking);
}

/* The functions that are in none of the sequence's units follow those, by their tiers. */
static void place_all(const struct arrangement *arrangement, const GArray *sequence,
		      const uint8_t *tiers, struct places *places)
{
	const struct fit_units *units = arrangement->units;
	const struct code_graph *graph = &arrangement->graph;
	g_autofree uint64_t *placed = bitset_new(units->all->len);
	uint64_t starts[LIKELY_TIERS + 2] = { 0 };

	starts[0] = places_in_order(places, units, sequence, true);
	for (guint i = 0; i < sequence->len; i++)
		bitset_add(placed, g_array_index(sequence, uint32_t, i));
	for (uint32_t i = 0; i < graph->function_count; i++)
		if (units->unit_of[i] == NONE || !bitset_has(placed, units->unit_of[i]))
			starts[tiers[i] + 1] += graph->rooms[i];
	for (size_t tier = 0; tier < LIKELY_TIERS; tier++)
		starts[tier + 1] += starts[tier];
	for (uint32_t i = 0; i < graph->function_count; i++) {
		const uint32_t function = graph->link_order[i];

		if (units->unit_of[function] != NONE &&
		    bitset_has(placed, units->unit_of[function]))
			continue;
		places->addresses[function] = starts[tiers[function]];
		starts[tiers[function]] += graph->rooms[function];
	}
}

/* Adds what each of the fold's own kinds needs. */
static void fold_try(const struct fold *fold, const struct tier_sizes *sizes, struct footprint *sum)
{
	const struct arrangement *arrangement = fold->arrangement;
	const struct kinds *kinds = &arrangement->kinds;
	g_autofree uint8_t *tiers =
		likely_cut(&arrangement->graph, fold->ran, fold->ranking, sizes);
	g_autoptr(GArray) extents = NULL;
	g_auto(Places) places = { 0 };

	place_all(arrangement, fold->sequence, tiers, &places);
	extents = places_extents(&places, arrangement->units);
	for (uint32_t kind = fold->number; kind < kinds->count; kind += fold->count) {
		struct workload runs =
			kinds_select(kinds, arrangement->units->workload, kinds->count, kind, true);
		struct footprint footprint = pages_predict(&runs, extents);

		sum->pages += footprint.pages;
		sum->windows += footprint.windows;
		kinds_clear_selection(&runs);
	}
}

/* Those of the folds before this one. */
static uint32_t kinds_tried(const struct fold *fold)
{
	const uint32_t kinds = fold->arrangement->kinds.count;

	return kinds / fold->count * fold->number + MIN(kinds % fold->count, fold->number);
}

static bool fold_is_needed(const struct fold *fold)
{
	return fold->number < fold->count &&
	       (kinds_tried(fold) < LEAST_KINDS_TRIED ||
		(uint64_t)fold->number * fold->arrangement->sequence->len < FUNCTIONS_IN_ALL_FOLDS);
}

static uint32_t count_folds(const struct arrangement *arrangement)
{
	return MIN(arrangement->kinds.count,
		   MAX(LEAST_FOLDS, FUNCTIONS_IN_ALL_FOLDS / arrangement->graph.function_count));
}

/* What only one kind needed shows how much the next will find, and where. */
static const struct tier_sizes *choose_sizes(const struct arrangement *arrangement)
{
	struct footprint sums[G_N_ELEMENTS(tier_choices)] = { 0 };
	size_t best = 0;

	if (arrangement->kinds.count < KINDS_TO_CHOOSE_BY)
		return tier_choices;
	for (struct fold fold = { .arrangement = arrangement, .count = count_folds(arrangement) };
	     fold_is_needed(&fold); fold.number++) {
		fold_init(&fold, NULL);
		for (size_t i = 0; i < G_N_ELEMENTS(tier_choices); i++)
			fold_try(&fold, &tier_choices[i], &sums[i]);
		fold_clear(&fold);
	}
	sums[0].windows *= WORTH_A_CHANGE;
	for (size_t i = 1; i < G_N_ELEMENTS(tier_choices); i++)
		best = sums[i].windows < sums[best].windows ? i : best;
	return &tier_choices[best];
}

static void find_likely(struct arrangement *arrangement)
{
	const struct code_graph *graph = &arrangement->graph;
	g_autofree uint64_t *ran = functions_that_ran(arrangement->units, NULL);
	g_autoptr(GArray) ranking = likely_rank(graph, ran);
	g_autofree uint8_t *tiers = likely_cut(graph, ran, ranking, arrangement->sizes);

	for (size_t tier = 0; tier < LIKELY_TIERS; tier++)
		arrangement->likely[tier] = g_array_new(false, false, sizeof(uint32_t));
	for (uint32_t i = 0; i < graph->function_count; i++) {
		const uint32_t function = graph->link_order[i];

		if (tiers[function] < LIKELY_TIERS && arrangement->units->unit_of[function] == NONE)
			g_array_append_val(arrangement->likely[tiers[function]], function);
	}
}

void arrangement_make(struct arrangement *arrangement, const struct fit *fit,
		      const struct strategy *strategy, enum telling telling)
{
	*arrangement =
		(struct arrangement){ .units = fit_units_new(fit, telling), .strategy = strategy };
	arrangement->sequence = strategy_order(strategy, arrangement->units->workload);
	code_graph_of_release(&arrangement->graph, fit->release);
	kinds_find(&arrangement->kinds, arrangement->units->workload);
	arrangement->sizes = choose_sizes(arrangement);
	find_likely(arrangement);
}

void arrangement_clear(struct arrangement *arrangement)
{
	if (!arrangement->units)
		return;
	fit_units_free(arrangement->units);
	g_array_unref(arrangement->sequence);
	for (size_t tier = 0; tier < LIKELY_TIERS; tier++)
		g_array_unref(arrangement->likely[tier]);
	code_graph_clear(&arrangement->graph);
	kinds_clear(&arrangement->kinds);
}

/* The spares go with the first tier. */
void arrangement_place(const struct arrangement *arrangement, struct places *places)
{
	g_autofree uint8_t *tiers = g_new(uint8_t, arrangement->graph.function_count + 1);

	for (uint32_t i = 0; i < arrangement->graph.function_count; i++)
		tiers[i] = arrangement->units->unit_of[i] == NONE ? LIKELY_TIERS : 0;
	for (uint8_t tier = 0; tier < LIKELY_TIERS; tier++)
		for (guint i = 0; i < arrangement->likely[tier]->len; i++)
			tiers[g_array_index(arrangement->likely[tier], uint32_t, i)] = tier;
	place_all(arrangement, arrangement->sequence, tiers, places);
}

static struct footprint forecast(const struct arrangement *arrangement, uint32_t folds)
{
	struct fold fold = { .arrangement = arrangement, .count = folds };
	struct footprint sum = { 0, 0 };

	for (; fold_is_needed(&fold); fold.number++) {
		fold_init(&fold, arrangement->strategy);
		fold_try(&fold, arrangement->sizes, &sum);
		fold_clear(&fold);
	}
	return (struct footprint){ sum.pages / kinds_tried(&fold),
				   sum.windows / kinds_tried(&fold) };
}

bool arrangement_forecast(const struct arrangement *arrangement, struct footprint *unseen)
{
	if (arrangement->kinds.count < 2)
		return false;
	*unseen = forecast(arrangement, count_folds(arrangement));
	return true;
}

bool arrangement_forecast_half(const struct arrangement *arrangement, struct footprint *unseen)
{
	if (arrangement->kinds.count < 3)
		return false;
	*unseen = forecast(arrangement, 2);
	return true;
}
