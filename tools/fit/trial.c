/* SPDX-License-Identifier: MIT */
#include "fit/trial.h"

#include <math.h>

static struct footprint largest_run(const struct fit *fit)
{
	g_autoptr(FitUnits) units = fit_units_new(fit, TELL_BY_FILE);
	g_autoptr(GArray) extents = NULL;
	g_auto(Places) places = { 0 };

	places_as_linked(&places, fit->release);
	extents = places_extents(&places, units);
	return pages_predict_largest(units->workload, extents);
}

static void *window_of(const struct release_function *function)
{
	return GSIZE_TO_POINTER(function->address / WINDOW_BYTES);
}

static bool is_stray(const struct fit *trained, const struct fit *tried, uint32_t function)
{
	return !fit_needs(trained, function) && fit_saw(tried, function);
}

/* Each link leaves other functions without room for a jump. Those are no evidence of anything. */
static void drop_presumed(struct fit *tried, const struct fit *trained)
{
	for (uint32_t i = 0; i < tried->release->functions->len; i++)
		if (!fit_needs(trained, i) && !fit_saw(tried, i))
			tried->functions[i].verdict = VERDICT_COLD;
}

static int compare_strays(const void *left, const void *right)
{
	const struct trial_stray *a = left, *b = right;

	return a->windows != b->windows ? COMPARE(b->windows, a->windows) :
					  COMPARE(b->bytes, a->bytes);
}

static GArray *find_strays(const struct fit *trained, const struct fit *tried)
{
	g_autoptr(GHashTable) paid = g_hash_table_new(NULL, NULL),
			      sharers = g_hash_table_new(NULL, NULL);
	GArray *strays = g_array_new(false, false, sizeof(struct trial_stray));
	const struct release *release = trained->release;

	for (uint32_t i = 0; i < release->functions->len; i++) {
		void *window = window_of(release_function(release, i));

		if (fit_needs(trained, i))
			g_hash_table_add(paid, window);
		else if (is_stray(trained, tried, i))
			g_hash_table_insert(sharers, window,
					    GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(
								     sharers, window)) +
							     1));
	}
	for (uint32_t i = 0; i < release->functions->len; i++) {
		const struct release_function *function = release_function(release, i);
		struct trial_stray stray = { function->symbol, function->size, 0 };

		if (!is_stray(trained, tried, i))
			continue;
		if (!g_hash_table_contains(paid, window_of(function)))
			stray.windows =
				1.0 /
				GPOINTER_TO_UINT(g_hash_table_lookup(sharers, window_of(function)));
		g_array_append_val(strays, stray);
	}
	g_array_sort(strays, compare_strays);
	return strays;
}

bool trial_compare(struct trial *trial, const struct fitting *trained, struct profile *recording,
		   GError **error)
{
	g_autoptr(Profile) taken = recording;
	g_autoptr(Fit) tried = NULL;

	if (!taken->functions->len)
		return fail(
			error,
			"no code of %s ran, or another build of it did; check the command's path",
			trained->release->path);
	tried = fit_new(taken, trained->release, taken->modules, false);
	drop_presumed(tried, trained->fit);
	trial->run = largest_run(tried);
	trial->predicted = largest_run(trained->fit);
	trial->strays = find_strays(trained->fit, tried);
	return true;
}

void trial_clear(struct trial *trial)
{
	g_clear_pointer(&trial->strays, g_array_unref);
	g_free(trial->merge_command);
}

double trial_excess(const struct trial *trial)
{
	return percent_of(round(trial->run.windows) - round(trial->predicted.windows),
			  round(trial->predicted.windows));
}
