/* SPDX-License-Identifier: MIT */
/*
 * Chance spreads from the code that ran along calls and tables, and any one way in is
 * enough. A function is worth moving if that chance is high, its neighbours among the
 * inputs ran, and it is small. The figures are round ones that served Clang, CPython,
 * Redis and SQLite alike; halving or doubling any of them changes little.
 */
#include "layout/likely.h"

#include <math.h>
#include <string.h>

#include "base/bitset.h"
#include "base/text.h"

#define ROUNDS 10
#define CALL_NOT_YET_MADE 0.2f /* by code that ran, and so has had its chance */
#define CALL_BY_NEW_CODE 0.5f
#define TABLE_ENTRY 0.4f /* if all the others ran; less by the cube root of their share */
#define ENTRIES_ASSUMED 0.2f
#define NEIGHBOURS 12 /* on each side, with weights that fall off */
#define LEAST_NEIGHBOURS_SHARE 0.003f
#define NEIGHBOURS_POWER 1.25f
#define LEAST_BYTES 32
#define CALLEES_DEPTH 2 /* moving a wrapper without its body only costs another window */
#define CALLEES_WEIGHT 0.5f

struct candidate {
	float worth;
	uint32_t function;
};

void code_graph_clear(struct code_graph *graph)
{
	g_free(graph->first_target);
	g_free(graph->targets);
	g_free(graph->link_order);
	g_free(graph->rooms);
	g_free(graph->movable);
}

/* The chance that a function which it leads to runs, if it is used itself. */
static float strength_of(const struct code_graph *graph, const uint64_t *ran, uint32_t node)
{
	float entries = 1, entries_run = ENTRIES_ASSUMED;

	if (node < graph->function_count)
		return bitset_has(ran, node) ? CALL_NOT_YET_MADE : CALL_BY_NEW_CODE;
	for (uint32_t i = graph->first_target[node]; i < graph->first_target[node + 1]; i++) {
		if (graph->targets[i] < graph->function_count) {
			entries++;
			entries_run += bitset_has(ran, graph->targets[i]);
		}
	}
	return TABLE_ENTRY * cbrtf(entries_run / entries);
}

static void spread(const struct code_graph *graph, uint32_t node, float to_function, float to_table,
		   float *misses)
{
	for (uint32_t i = graph->first_target[node]; i < graph->first_target[node + 1]; i++)
		misses[graph->targets[i]] *=
			1 - (graph->targets[i] < graph->function_count ? to_function : to_table);
}

/* By node. */
static float *find_chances(const struct code_graph *graph, const uint64_t *ran)
{
	g_autofree float *strengths = g_new(float, graph->node_count + 1);
	g_autofree float *misses = g_new(float, graph->node_count + 1);
	float *chances = g_new0(float, graph->node_count + 1);

	for (uint32_t node = 0; node < graph->node_count; node++)
		strengths[node] = strength_of(graph, ran, node);
	for (int round = 0; round < ROUNDS; round++) {
		for (uint32_t node = 0; node < graph->node_count; node++)
			misses[node] = 1;
		for (uint32_t node = 0; node < graph->node_count; node++) {
			if (node < graph->function_count && bitset_has(ran, node))
				spread(graph, node, strengths[node], 1, misses);
			else if (chances[node] > 0)
				spread(graph, node, chances[node] * strengths[node],
				       chances[node] * CALL_BY_NEW_CODE, misses);
		}
		for (uint32_t node = 0; node < graph->node_count; node++)
			chances[node] = 1 - misses[node];
	}
	return chances;
}

/* By function. This stands for the share of its object that ran, and needs no link map. */
static float *find_neighbours_shares(const struct code_graph *graph, const uint64_t *ran)
{
	float *shares = g_new0(float, graph->function_count + 1);

	for (int is_backwards = 0; is_backwards < 2; is_backwards++) {
		float share = 0;

		for (uint32_t i = 0; i < graph->function_count; i++) {
			uint32_t function =
				graph->link_order[is_backwards ? graph->function_count - 1 - i : i];

			shares[function] += share / 2;
			share += (bitset_has(ran, function) - share) / NEIGHBOURS;
			share = share < 1e-6f ? 0 : share; /* tiny floats are slow */
		}
	}
	return shares;
}

/* By function: its bytes, and its share of those of the new code that it calls. */
static float *find_burdens(const struct code_graph *graph, const uint64_t *ran,
			   const float *chances)
{
	g_autofree float *earlier = g_new0(float, graph->function_count + 1);
	float *burdens = g_new0(float, graph->function_count + 1);

	for (int depth = 0; depth <= CALLEES_DEPTH; depth++) {
		memcpy(earlier, burdens, graph->function_count * sizeof(float));
		for (uint32_t from = 0; from < graph->function_count; from++) {
			burdens[from] = (float)graph->rooms[from];
			for (uint32_t i = graph->first_target[from];
			     i < graph->first_target[from + 1]; i++) {
				const uint32_t to = graph->targets[i];

				if (to < graph->function_count && !bitset_has(ran, to) &&
				    chances[to] > 0)
					burdens[from] += CALLEES_WEIGHT * earlier[to] *
							 MIN(1, chances[from] * CALL_BY_NEW_CODE /
									chances[to]);
			}
		}
	}
	return burdens;
}

static int compare_candidates(const void *a, const void *b)
{
	return COMPARE(((const struct candidate *)b)->worth, ((const struct candidate *)a)->worth);
}

GArray *likely_rank(const struct code_graph *graph, const uint64_t *ran)
{
	g_autofree float *chances = find_chances(graph, ran);
	g_autofree float *shares = find_neighbours_shares(graph, ran);
	g_autofree float *burdens = find_burdens(graph, ran, chances);
	g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(struct candidate));
	GArray *ranking = g_array_new(false, false, sizeof(uint32_t));

	for (uint32_t i = 0; i < graph->function_count; i++) {
		const uint32_t function = graph->link_order[i];
		const float nearness =
			powf(shares[function] + LEAST_NEIGHBOURS_SHARE, NEIGHBOURS_POWER);
		struct candidate candidate = {
			chances[function] * nearness / (burdens[function] + LEAST_BYTES), function
		};

		if (candidate.worth > 0 && bitset_has(graph->movable, function) &&
		    !bitset_has(ran, function))
			g_array_append_val(candidates, candidate);
	}
	g_array_sort(candidates, compare_candidates);
	for (guint i = 0; i < candidates->len; i++)
		g_array_append_val(ranking,
				   g_array_index(candidates, struct candidate, i).function);
	return ranking;
}

uint8_t *likely_cut(const struct code_graph *graph, const uint64_t *ran, const GArray *ranking,
		    const struct tier_sizes *sizes)
{
	uint8_t *tiers = g_new(uint8_t, graph->function_count + 1), tier = 0;
	double cold = 0, taken = 0;

	for (uint32_t i = 0; i < graph->function_count; i++) {
		tiers[i] = LIKELY_TIERS;
		cold += bitset_has(ran, i) ? 0 : graph->rooms[i];
	}
	for (guint i = 0; i < ranking->len; i++) {
		const uint32_t function = g_array_index(ranking, uint32_t, i);

		taken += graph->rooms[function];
		while (tier < LIKELY_TIERS && taken > sizes->ends[tier] * cold)
			tier++;
		tiers[function] = tier;
	}
	return tiers;
}
