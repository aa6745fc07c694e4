/* SPDX-License-Identifier: MIT */
#include "fit/judgement.h"

#include <math.h>

#include "fit/indivisible.h"
#include "layout/strategy.h"

/* Two orders that are as good can differ by a page or a window, by where their ends fall. */
#define LUCK 1
#define LEAST_AGREEMENT 0.8
#define GATHERED_PERCENT 90

static const struct explanation explanations[STRAY_CAUSE_COUNT] = {
	[STRAY_NOT_LINKED] = { "not-ordered",
			       "the order file never reached the linker, or was overruled",
			       "Link again with `hotorder link`, which names what overrules it, or check the file's format." },
	[STRAY_NOT_LINKED_OR_SHARED] = { "not-ordered-or-no-function-sections",
					 "the order file never reached the linker, or there was no -ffunction-sections",
					 "Link again if the profile has grown. Else build with -g, or pass --link-map, to tell which." },
	[STRAY_SHARED_SECTION] = { "no-function-sections", "compiled without -ffunction-sections",
				   "Add that flag; under -flto, add it to the link too." },
	[STRAY_SAME_NAMES] = { "same-section-names",
			       "their sections have the same name, as under -fno-unique-section-names",
			       "Link with `hotorder link`, which tells them apart." },
	[STRAY_FOREIGN_CODE] = { "foreign-code",
				 "no section for each function, as in code from an archive or assembly",
				 "Rebuild it with -ffunction-sections, or link again: `hotorder link` moves it whole." },
	[STRAY_OTHER_OUTPUT] = { "other-output-section",
				 SECTION_MAKERS " keeps them in another output section",
				 "Build without that, so that all the code that ran can lie together." },
	[STRAY_OWN_OUTPUT] = { "own-output-sections",
			       "each is an output section of its own, as under -mcmodel=large or the linker's --unique",
			       "Link with `hotorder link`, and without --unique." },
	[STRAY_NOT_LISTED] = { "other-order",
			       "not in the order, which was made from another profile or build",
			       "Link again with `hotorder link`, or make the order with `hotorder order --binary`." },
};

static const struct explanation diluted = {
	"wider-order",
	"what each run needs lies among other code: it was never ordered, or by another profile",
	"Link again with `hotorder link`."
};

static const struct explanation moved_by_name = {
	"same-function-names", "static functions of one name were moved together",
	"Link with `hotorder link`. Under ThinLTO, or in archive members of one name, rename them."
};

static const struct explanation stale_profile = {
	"stale-profile", "the profile is stale: the binary lacks these functions",
	"Record this version of the program."
};

static const struct explanation stale_blocks = {
	"stale-blocks",
	"the recorded blocks no longer fit these functions, whose source or flags have changed",
	"Record again with --blocks, and make the list anew."
};

static const struct explanation nothing_judged = {
	"nothing-judged",
	"none of the code that ran is in it, but for the start-up code of any program",
	"Record a run that uses this binary, or choose another module with --module."
};

static const struct explanation untrained_code = {
	"untrained-code", "the run needed code that the training never saw",
	"Add the run to the profile, and link again."
};

static const struct explanation failed_command = {
	"failed-command", "the command failed, so its run may not have been whole",
	"Check it with a command that succeeds."
};

static double saving(double actual, double best, int slack)
{
	return MAX(0, percent_of(round(actual) - round(best) - slack, round(actual)));
}

static double excess_of(struct footprint actual, struct footprint best, int slack)
{
	return MAX(saving(actual.pages, best.pages, slack),
		   saving(actual.windows, best.windows, slack));
}

/* How far the units lie in that order, from 0 to 1. It allows for mold, which orders coarsely. */
static double agreement_with(const struct fit_units *units, const GArray *order)
{
	guint stride = MAX(order->len / 16, 1), agreeing = 0;

	for (guint i = stride; i < order->len; i++)
		agreeing += fit_unit_at(units, g_array_index(order, uint32_t, i - stride))->leader <
			    fit_unit_at(units, g_array_index(order, uint32_t, i))->leader;
	return order->len > stride ? (double)agreeing / (order->len - stride) : 1;
}

/* The user may have chosen a strategy that serves each run less well, and is then judged by it. */
static bool follows_another_strategy(struct judgement *judgement, const struct fit_units *units)
{
	const struct strategy *strategy = strategy_find(NULL, NULL);

	while ((strategy = strategy_after(strategy))) {
		g_autoptr(GArray) order = strategy_order(strategy, units->workload);
		double excess =
			excess_of(judgement->actual, fit_units_predict(units, order, false), LUCK);

		if (excess > judgement->threshold || agreement_with(units, order) < LEAST_AGREEMENT)
			continue;
		judgement->strategy = strategy->name;
		judgement->excess = excess;
		g_ptr_array_add(judgement->notes,
				g_strdup("the default strategy would give each run fewer pages"));
		return true;
	}
	return false;
}

/* Returns whether the layout passes. */
static bool weigh_layout(struct judgement *judgement, const struct fit_units *units)
{
	g_autoptr(GArray) order = strategy_order(strategy_find(NULL, NULL), units->workload);
	const struct strays *strays = &judgement->strays;
	bool is_rearranged = inputs_were_rearranged(units->fit);
	bool is_gathered =
		is_rearranged || percent_of(strays->gathered, strays->total) >= GATHERED_PERCENT;

	judgement->actual = fit_units_predict(units, NULL, false);
	/* Where an order has left .fini behind, a script or a marker may have required that. */
	judgement->best = fit_units_predict(
		units, order, !is_gathered && !units->fit->release->sections.is_from_gold);
	judgement->best.pages = MIN(judgement->best.pages, judgement->actual.pages);
	judgement->best.windows = MIN(judgement->best.windows, judgement->actual.windows);
	judgement->excess = excess_of(judgement->actual, judgement->best, is_gathered ? LUCK : 0);
	return judgement->excess <= judgement->threshold ||
	       (is_rearranged && follows_another_strategy(judgement, units));
}

/* Takes the symbols. */
static void add_cause(struct judgement *judgement, const struct explanation *explanation,
		      double percent, GPtrArray *symbols)
{
	struct cause cause = { explanation, percent, symbols };

	g_array_append_val(judgement->causes, cause);
}

static bool was_ordered_by_name(const struct judgement *judgement)
{
	const struct fit *fit = judgement->fitting->fit;
	g_autoptr(FitUnits) units = fit_units_new(fit, TELL_BY_NAME);
	g_autoptr(GArray) order = NULL;
	struct footprint by_name;

	if (!fit_units_are_crowded(units) || !inputs_were_rearranged(fit))
		return false;
	order = strategy_order(strategy_find(NULL, NULL), units->workload);
	by_name = fit_units_predict(units, order, false);
	return excess_of(judgement->actual, by_name, LUCK) <= judgement->threshold;
}

static void add_stray_causes(struct judgement *judgement)
{
	const struct strays *strays = &judgement->strays;
	guint before = judgement->causes->len;

	if (was_ordered_by_name(judgement)) {
		add_cause(judgement, &moved_by_name, 100, g_ptr_array_new());
		return;
	}
	for (size_t i = 0; i < STRAY_CAUSE_COUNT; i++)
		if (strays->symbols[i]->len)
			add_cause(judgement, &explanations[i],
				  percent_of(strays->symbols[i]->len, strays->total),
				  g_ptr_array_ref(strays->symbols[i]));
	if (judgement->causes->len == before)
		add_cause(judgement, &diluted, 100, g_ptr_array_new());
}

static void check_blocks(struct judgement *judgement)
{
	struct splitting *splitting = &judgement->splitting;
	g_autoptr(GError) unchecked = NULL;
	double changed;

	if (!fitting_has_blocks(judgement->fitting))
		return;
	if (!splitting_of_fit(splitting, judgement->fitting, &unchecked)) {
		judgement->blocks = g_strdup(unchecked->message);
		return;
	}
	changed = percent_of(splitting->changed->len,
			     splitting->changed->len + splitting->splits->len);
	judgement->blocks = g_strdup_printf("those of %s still fit",
					    COUNTED(splitting->splits->len, "function"));
	if (changed > judgement->threshold) {
		add_cause(judgement, &stale_blocks, changed, g_ptr_array_ref(splitting->changed));
	} else if (changed > 0) {
		g_autofree char *names = list_symbols(splitting->changed);

		g_ptr_array_add(judgement->notes,
				g_strdup_printf("the recorded blocks no longer fit %s", names));
	}
}

/* It must come before indivisible_mark(), which takes code that ran together for one section. */
static void forecast(struct judgement *judgement, const struct fit *fit)
{
	g_auto(Arrangement) arrangement = { 0 };

	if (fit->profile->runs->len < 2)
		return;
	arrangement_make(&arrangement, fit, strategy_find(NULL, NULL), TELL_APART);
	arrangement_forecast(&arrangement, &judgement->unseen);
}

/* A binary that does not follow the profile owes it nothing, and is no worse on new work. */
static void bound_forecast(struct judgement *judgement, bool is_ordered)
{
	struct footprint *unseen = &judgement->unseen;

	if (unseen->pages > 0) {
		unseen->pages = MAX(is_ordered ? unseen->pages : 0, judgement->actual.pages);
		unseen->windows = MAX(is_ordered ? unseen->windows : 0, judgement->actual.windows);
	}
}

static void check_trial(struct judgement *judgement)
{
	const struct trial *trial = judgement->trial;
	g_autoptr(GPtrArray) symbols = g_ptr_array_new();

	if (!trial)
		return;
	for (guint i = 0; i < trial->strays->len; i++)
		g_ptr_array_add(symbols,
				(char *)g_array_index(trial->strays, struct trial_stray, i).symbol);
	if (trial_excess(trial) > trial->budget)
		add_cause(judgement, &untrained_code, trial_excess(trial),
			  g_steal_pointer(&symbols));
	if (trial->status)
		add_cause(judgement, &failed_command, 100, g_ptr_array_new());
}

static void add_notes(struct judgement *judgement)
{
	g_autoptr(GPtrArray) sections = fit_output_sections(judgement->fitting->fit);
	g_autofree char *names = list_symbols(sections);

	if (sections->len > 1)
		g_ptr_array_add(judgement->notes,
				g_strdup_printf(SECTION_MAKERS " spreads the code that ran over %s",
						names));
	g_ptr_array_extend_and_steal(judgement->notes, fitting_warnings(judgement->fitting));
}

static void cause_clear(void *cause)
{
	g_ptr_array_unref(((struct cause *)cause)->symbols);
}

void judgement_make(struct judgement *judgement, const struct fitting *fitting, double threshold,
		    const struct trial *trial)
{
	double missing = fitting_missing_percent(fitting);
	g_autoptr(FitUnits) units = NULL;
	bool is_ordered;

	*judgement = (struct judgement){ .fitting = fitting,
					 .threshold = threshold,
					 .trial = trial,
					 .causes = g_array_new(false, false, sizeof(struct cause)),
					 .notes = g_ptr_array_new_with_free_func(g_free) };
	g_array_set_clear_func(judgement->causes, cause_clear);
	check_blocks(judgement);
	if (missing > MAX(threshold, STALE_PERCENT))
		add_cause(judgement, &stale_profile, missing, fitting_missing_symbols(fitting));
	judgement->is_stale = judgement->causes->len;
	forecast(judgement, fitting->fit);
	indivisible_mark(fitting->fit);
	units = fit_units_new(fitting->fit, TELL_APART);
	strays_find(&judgement->strays, units);
	is_ordered = weigh_layout(judgement, units);
	bound_forecast(judgement, is_ordered);
	if (!is_ordered)
		add_stray_causes(judgement);
	if (!judgement->strays.total && !judgement->causes->len)
		add_cause(judgement, &nothing_judged, 100, g_ptr_array_new());
	check_trial(judgement);
	judgement->passed = !judgement->causes->len;
	if (judgement->passed)
		add_notes(judgement);
	else if (profile_is_all_attached(fitting->profile))
		g_ptr_array_add(judgement->notes, g_strdup(NO_STARTUP_WARNING));
}

void judgement_clear(struct judgement *judgement)
{
	strays_clear(&judgement->strays);
	splitting_clear(&judgement->splitting);
	g_free(judgement->blocks);
	g_clear_pointer(&judgement->causes, g_array_unref);
	g_clear_pointer(&judgement->notes, g_ptr_array_unref);
}
