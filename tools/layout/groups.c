/* SPDX-License-Identifier: MIT */
#include "layout/groups.h"

#include <string.h>

#include "base/bitset.h"
#include "base/text.h"

/* Of the weight of the runs, and again of the intervals. */
#define STARTUP_SHARE 0.02
#define STARTUP_GROWTH 4

struct ranked_need {
	struct need need;
	double importance;
};

struct signed_unit {
	struct signature signature;
	uint32_t unit;
};

/* A short run has one interval, and many runs are alike. */
static void add_need(GArray *needs, const struct need *need, size_t units)
{
	struct ranked_need ranked = { *need, 0 };

	for (guint i = 0; i < needs->len; i++) {
		struct need *known = &g_array_index(needs, struct ranked_need, i).need;

		if (!memcmp(known->units, need->units, bitset_words(units) * sizeof(uint64_t))) {
			known->weight += need->weight;
			return;
		}
	}
	g_array_append_val(needs, ranked);
}

/* The first window of code to be called, the first four windows, and so on. */
static GPtrArray *startup_prefixes(const struct workload *workload, const GArray *order)
{
	GPtrArray *prefixes = g_ptr_array_new_with_free_func(g_free);
	size_t set_bytes = (bitset_words(order->len) + 1) * sizeof(uint64_t);
	g_autofree uint64_t *prefix = bitset_new(order->len);
	uint64_t bytes = 0, limit = WINDOW_BYTES;

	for (guint i = 0; i + 1 < order->len; i++) {
		uint32_t unit = g_array_index(order, uint32_t, i);

		bitset_add(prefix, unit);
		bytes += unit_room(workload_unit(workload, unit));
		if (bytes >= limit) {
			g_ptr_array_add(prefixes, g_memdup2(prefix, set_bytes));
			limit = bytes * STARTUP_GROWTH;
		}
	}
	return prefixes;
}

static int compare_needs(const void *a, const void *b)
{
	return COMPARE(((const struct ranked_need *)b)->importance,
		       ((const struct ranked_need *)a)->importance);
}

/* A need matters if it is heavy, and tells much code from the rest. */
static void rank_needs(GArray *needs, const struct workload *workload)
{
	double total = 0;

	for (guint i = 0; i < workload->units->len; i++)
		total += (double)unit_room(workload_unit(workload, i));
	for (guint i = 0; i < needs->len; i++) {
		struct ranked_need *ranked = &g_array_index(needs, struct ranked_need, i);
		double bytes = 0;

		bitset_for_each(unit, ranked->need.units, workload->units->len)
			bytes += (double)unit_room(workload_unit(workload, unit));
		ranked->importance = ranked->need.weight * MIN(bytes, total - bytes);
	}
	g_array_sort(needs, compare_needs);
	g_array_set_size(needs, MIN(needs->len, MAX_NEEDS));
}

static GArray *choose_needs(const struct workload *workload, const GPtrArray *prefixes)
{
	GArray *needs = g_array_new(false, false, sizeof(struct ranked_need));
	const GArray *kinds[] = { workload->runs, workload->intervals };
	double total = 0;

	for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
		for (guint i = 0; i < kinds[kind]->len; i++) {
			const struct need *need = &g_array_index(kinds[kind], struct need, i);

			add_need(needs, need, workload->units->len);
			total += need->weight;
		}
	}
	for (guint i = 0; i < prefixes->len; i++)
		add_need(needs,
			 &(struct need){ .weight = MAX(total, 1) * STARTUP_SHARE / prefixes->len,
					 .units = prefixes->pdata[i] },
			 workload->units->len);
	rank_needs(needs, workload);
	return needs;
}

static void set_weights(struct grouping *grouping, const GArray *needs)
{
	size_t bytes = (needs->len + 7) / 8;
	double weights[MAX_NEEDS] = { 0 }, total = 0;

	for (guint i = 0; i < needs->len; i++)
		total += g_array_index(needs, struct ranked_need, i).need.weight;
	for (guint i = 0; i < needs->len && total > 0; i++)
		weights[i] = g_array_index(needs, struct ranked_need, i).need.weight / total;
	grouping->byte_weights = g_malloc0_n(bytes + 1, sizeof(*grouping->byte_weights));
	for (size_t byte = 0; byte < bytes; byte++)
		for (unsigned int value = 1; value < 256; value++)
			grouping->byte_weights[byte][value] =
				grouping->byte_weights[byte][value & (value - 1)] +
				weights[byte * 8 + (size_t)__builtin_ctz(value)];
}

/* By the most important need in which they differ. */
static int compare_signatures(const void *left, const void *right)
{
	const struct signature *a = left, *b = right;

	for (size_t i = 0; i < SIGNATURE_WORDS; i++) {
		uint64_t different = a->words[i] ^ b->words[i];

		if (different)
			return a->words[i] & different & -different ? -1 : 1;
	}
	return 0;
}

static GArray *sign_units(const GArray *needs, const GArray *order)
{
	g_autofree struct signature *signatures = g_new0(struct signature, order->len);
	GArray *units = g_array_sized_new(false, false, sizeof(struct signed_unit), order->len);

	for (guint i = 0; i < needs->len; i++)
		bitset_for_each(unit, g_array_index(needs, struct ranked_need, i).need.units,
				order->len)
			bitset_add(signatures[unit].words, i);
	for (guint i = 0; i < order->len; i++) {
		uint32_t unit = g_array_index(order, uint32_t, i);
		struct signed_unit entry = { signatures[unit], unit };

		g_array_append_val(units, entry);
	}
	g_array_sort(units, compare_signatures);
	return units;
}

void grouping_init(struct grouping *grouping, const struct workload *workload, const GArray *order)
{
	g_autoptr(GPtrArray) prefixes = startup_prefixes(workload, order);
	g_autoptr(GArray) needs = choose_needs(workload, prefixes);
	g_autoptr(GArray) units = sign_units(needs, order);
	struct group *group = NULL;

	*grouping = (struct grouping){ .groups = g_array_new(false, true, sizeof(struct group)),
				       .units = g_array_new(false, false, sizeof(uint32_t)) };
	set_weights(grouping, needs);
	for (guint i = 0; i < units->len; i++) {
		const struct signed_unit *entry = &g_array_index(units, struct signed_unit, i);

		if (!group || compare_signatures(&group->signature, &entry->signature)) {
			g_array_set_size(grouping->groups, grouping->groups->len + 1);
			group = &g_array_index(grouping->groups, struct group,
					       grouping->groups->len - 1);
			*group = (struct group){ .signature = entry->signature, .first = i };
		}
		group->bytes += unit_room(workload_unit(workload, entry->unit));
		group->count++;
		g_array_append_val(grouping->units, entry->unit);
	}
}

void grouping_clear(struct grouping *grouping)
{
	g_array_unref(grouping->groups);
	g_array_unref(grouping->units);
	g_free(grouping->byte_weights);
}
