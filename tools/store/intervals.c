/* SPDX-License-Identifier: MIT */
#include "store/intervals.h"

#include <string.h>

#include "base/bitset.h"
#include "base/text.h"

/* How many of the intervals that were all sampled something was entered in. */
struct presence {
	uint32_t count;
	uint32_t last_ordinal; /* plus 1 */
};

struct hashed_set {
	uint64_t hash;
	size_t words;
	struct function_set set;
};

struct sweep {
	const struct raw_record *record;
	const struct named_edge *edges;
	size_t function_count;
	struct presence *of_function, *of_cell;
	GArray *sets;
};

static void note_presence(struct presence *presence, const struct raw_sample *sample)
{
	if (sample->stride == 1 && presence->last_ordinal != sample->ordinal + 1)
		*presence = (struct presence){ presence->count + 1, sample->ordinal + 1 };
}

static void add_members(struct sweep *sweep, const struct raw_sample *sample, uint64_t *members)
{
	const GArray *raw_edges = sweep->record->edges;

	for (size_t bit = 0; bit < EDGES_PER_SAMPLE && sample->first_edge + bit < raw_edges->len;
	     bit++) {
		size_t number = sample->first_edge + bit;
		const struct named_edge *edge = &sweep->edges[number];

		if (!(sample->bits[bit / 32] >> bit % 32 & 1) || !edge->callee)
			continue;
		bitset_add(members, edge->callee->index);
		if (edge->caller) {
			bitset_add(members, edge->caller->index);
			bitset_add(members, edge->holder->index);
		}
		note_presence(&sweep->of_function[edge->callee->index], sample);
		note_presence(
			&sweep->of_cell[g_array_index(raw_edges, struct raw_edge, number).function],
			sample);
	}
}

static void hashed_set_clear(void *set)
{
	g_free(((struct hashed_set *)set)->set.members);
}

GArray *set_sample_new(void)
{
	GArray *sample = g_array_new(false, false, sizeof(struct hashed_set));

	g_array_set_clear_func(sample, hashed_set_clear);
	return sample;
}

void set_sample_add(GArray *sample, struct function_set set, size_t words)
{
	size_t bytes = words * sizeof(uint64_t);
	struct hashed_set new = { record_hash(0, set.members, bytes), words, set };
	struct hashed_set *kept = (struct hashed_set *)sample->data;
	guint at = 0;

	for (; at < sample->len && kept[at].hash <= new.hash; at++) {
		if (kept[at].hash == new.hash && kept[at].words == words &&
		    !memcmp(kept[at].set.members, set.members, bytes)) {
			kept[at].set.intervals += set.intervals;
			g_free(set.members);
			return;
		}
	}
	g_array_insert_val(sample, at, new);
	g_array_set_size(sample, MIN(sample->len, KEPT_SETS));
}

/* The last stretch of a run is usually not a whole one. */
static uint64_t intervals_of(const struct raw_sample *sample, uint32_t run_intervals)
{
	uint32_t start = sample->ordinal & -sample->stride;

	return run_intervals > start ? MIN(sample->stride, run_intervals - start) : 1;
}

static void sweep_samples(struct sweep *sweep)
{
	const GArray *samples = sweep->record->samples;

	for (guint i = 0; i < samples->len;) {
		const struct raw_sample *first = &g_array_index(samples, struct raw_sample, i);
		struct function_set set = {
			first->interval,
			intervals_of(first, TALLY_COUNT(sweep->record->header.intervals)),
			bitset_new(sweep->function_count)
		};

		for (; i < samples->len &&
		       g_array_index(samples, struct raw_sample, i).ordinal == first->ordinal;
		     i++)
			add_members(sweep, &g_array_index(samples, struct raw_sample, i),
				    set.members);
		if (bitset_next(set.members, sweep->function_count, 0, true) <
		    sweep->function_count)
			set_sample_add(sweep->sets, set, bitset_words(sweep->function_count));
		else
			g_free(set.members);
	}
}

/*
 * A static function in a header has a cell for each object that uses it, and an
 * interval must count once. Samples show the union where every interval was
 * sampled; after that, the busiest copy stands for them all.
 */
static void set_hits(const struct sweep *sweep)
{
	const struct raw_record *record = sweep->record;

	for (guint i = 0; i < record->edges->len; i++) {
		struct function *function = sweep->edges[i].callee;
		uint32_t cell = g_array_index(record->edges, struct raw_edge, i).function;
		uint64_t own, sampled, hits;

		if (!function)
			continue;
		own = g_array_index(record->functions, struct raw_function, cell).hits;
		sampled = sweep->of_cell[cell].count;
		hits = own + sweep->of_function[function->index].count -
		       MIN(sampled, sweep->of_function[function->index].count);
		function->hits =
			MAX(count_or_zero(function->hits), CLAMP(hits, 1, function->calls));
	}
}

static int compare_sets(const void *a, const void *b)
{
	return COMPARE(((const struct function_set *)a)->first_interval,
		       ((const struct function_set *)b)->first_interval);
}

void set_sample_store(const GArray *sample, const uint32_t *positions, struct run *run)
{
	for (guint i = 0; i < sample->len; i++) {
		const struct hashed_set *kept = &g_array_index(sample, struct hashed_set, i);
		struct function_set set = kept->set;

		set.members = bitset_new(run->order->len);
		bitset_for_each(bit, kept->set.members, 64 * kept->words)
			bitset_add(set.members, positions ? positions[bit] : bit);
		g_array_append_val(run->sets, set);
	}
	g_array_sort(run->sets, compare_sets);
}

void intervals_resolve(const struct raw_record *record, const struct named_edge *edges,
		       struct run *run)
{
	g_autofree struct presence *of_function = g_new0(struct presence, run->order->len);
	g_autofree struct presence *of_cell = g_new0(struct presence, record->functions->len);
	g_autoptr(GArray) sets = set_sample_new();
	struct sweep sweep = { record, edges, run->order->len, of_function, of_cell, sets };

	sweep_samples(&sweep);
	set_hits(&sweep);
	set_sample_store(sets, NULL, run);
}
