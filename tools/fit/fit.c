/* SPDX-License-Identifier: MIT */
#include "fit/fit.h"

#include "fit/guess.h"
#include "fit/match.h"

struct fit *fit_new(const struct profile *profile, struct release *release,
		    const GPtrArray *own_modules, bool borrow)
{
	struct fit *fit = g_new0(struct fit, 1);
	struct walk walk;

	fit->profile = profile;
	fit->release = release;
	fit->modules = g_ptr_array_new();
	fit->matches = g_array_new(false, false, sizeof(struct match));
	fit->functions = g_new0(struct fitted_function, release->functions->len);
	fit->carriers = g_array_new(false, false, sizeof(struct carrier));
	fit->calls = g_array_new(false, false, sizeof(struct unit_call));
	recorded_init(&fit->recorded_functions, profile);
	match_add_recorded(fit, own_modules, borrow);
	fit->fates = g_new0(enum fate, fit->recorded_functions.all->len + 1);
	match_release(fit);
	walk_begin(&walk, fit);
	guess_the_rest(&walk);
	walk_end(&walk);
	return fit;
}

void fit_free(struct fit *fit)
{
	if (!fit)
		return;
	recorded_clear(&fit->recorded_functions);
	g_ptr_array_unref(fit->modules);
	g_array_unref(fit->matches);
	g_array_unref(fit->carriers);
	g_array_unref(fit->calls);
	g_free(fit->functions);
	g_free(fit->scope_nodes);
	g_free(fit->fates);
	g_free(fit);
}
