/* SPDX-License-Identifier: MIT */
#include "layout/kinds.h"

#include "base/bitset.h"

/* Runs with the same arguments are other work if their input makes them differ by more than this.
 */
#define REPEAT_PERCENT 15

static const struct need *need_at(const GArray *needs, guint index)
{
	return &g_array_index(needs, struct need, index);
}

/* Arguments may differ only in the name of a temporary file, and then the code is the same. */
static bool are_alike(const struct need *a, const struct need *b, size_t words)
{
	uint64_t either = 0, one = 0;

	for (size_t i = 0; i < words; i++) {
		either += (uint64_t)__builtin_popcountll(a->units[i] | b->units[i]);
		one += (uint64_t)__builtin_popcountll(a->units[i] ^ b->units[i]);
	}
	return !one || (a->work == b->work && 100 * one <= REPEAT_PERCENT * either);
}

void kinds_find(struct kinds *kinds, const struct workload *workload)
{
	const GArray *runs = workload->runs;

	*kinds = (struct kinds){ 0, g_new(uint32_t, runs->len + 1) };
	for (guint i = 0; i < runs->len; i++) {
		guint twin = 0;

		while (twin < i && !are_alike(need_at(runs, twin), need_at(runs, i),
					      bitset_words(workload->units->len)))
			twin++;
		kinds->of_run[i] = twin < i ? kinds->of_run[twin] : kinds->count++;
	}
}

void kinds_clear(struct kinds *kinds)
{
	g_clear_pointer(&kinds->of_run, g_free);
}

static GArray *select_needs(const struct kinds *kinds, const GArray *needs, uint32_t folds,
			    uint32_t fold, bool is_wanted)
{
	GArray *chosen = g_array_new(false, false, sizeof(struct need));

	for (guint i = 0; i < needs->len; i++)
		if ((kinds->of_run[need_at(needs, i)->run] % folds == fold) == is_wanted)
			g_array_append_vals(chosen, need_at(needs, i), 1);
	return chosen;
}

struct workload kinds_select(const struct kinds *kinds, const struct workload *all, uint32_t folds,
			     uint32_t fold, bool is_wanted)
{
	return (struct workload){ all->units, all->calls,
				  select_needs(kinds, all->runs, folds, fold, is_wanted),
				  select_needs(kinds, all->intervals, folds, fold, is_wanted),
				  all->piece_count };
}

void kinds_clear_selection(struct workload *selection)
{
	g_array_unref(selection->runs);
	g_array_unref(selection->intervals);
}

uint64_t *kinds_units_left_out(const struct workload *all, const struct workload *selection)
{
	uint64_t *units = bitset_new(all->units->len);

	for (size_t word = 0; word < bitset_words(all->units->len); word++) {
		for (guint i = 0; i < all->runs->len; i++)
			units[word] |= need_at(all->runs, i)->units[word];
		for (guint i = 0; i < selection->runs->len; i++)
			units[word] &= ~need_at(selection->runs, i)->units[word];
	}
	return units;
}
