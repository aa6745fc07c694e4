/* SPDX-License-Identifier: MIT */
#include "fit/learning.h"

#include "base/bitset.h"

/* The mean, over the kinds, of the functions that the other folds lack. */
static double count_new_functions(const struct kinds *kinds, const struct workload *all,
				  uint32_t folds)
{
	double sum = 0;

	for (uint32_t kind = 0; kind < kinds->count; kind++) {
		struct workload training = kinds_select(kinds, all, folds, kind % folds, false);
		struct workload own = kinds_select(kinds, all, kinds->count, kind, true);
		g_autofree uint64_t *new = kinds_units_left_out(&own, &training);

		bitset_for_each(unit, new, all->units->len)
			sum++;
		kinds_clear_selection(&training);
		kinds_clear_selection(&own);
	}
	return sum / kinds->count;
}

struct learning learning_of_profile(const struct profile *profile)
{
	g_autoptr(GHashTable) runs = runs_by_module(profile);
	g_autoptr(GPtrArray) functions = g_ptr_array_new();
	g_autoptr(Workload) all = workload_of_modules(profile, runs, profile->modules, functions);
	g_auto(Kinds) kinds = { 0 };

	kinds_find(&kinds, all);
	return (struct learning){ kinds.count, true,
				  kinds.count < 2 ? 0 :
						    count_new_functions(&kinds, all, kinds.count),
				  kinds.count < 3 ? 0 : count_new_functions(&kinds, all, 2) };
}

struct learning learning_of_fit(const struct fit *fit)
{
	g_auto(Arrangement) arrangement = { 0 };
	struct learning learning = { 0 };
	struct footprint unseen;
	double trained;

	arrangement_make(&arrangement, fit, strategy_find(NULL, NULL), true);
	trained = fit_units_predict(arrangement.units, arrangement.sequence, true).windows;
	learning.kinds = arrangement.kinds.count;
	if (arrangement_forecast(&arrangement, &unseen))
		learning.extra_windows = MAX(unseen.windows - trained, 0);
	if (arrangement_forecast_half(&arrangement, &unseen))
		learning.with_half = MAX(unseen.windows - trained, 0);
	return learning;
}
