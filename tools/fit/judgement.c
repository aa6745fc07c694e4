/* SPDX-License-Identifier: MIT */
#include "fit/judgement.h"

#include <math.h>

#include "fit/indivisible.h"
#include "layout/strategy.h"

/* Two orders that are as good can differ by a page or a window, by where their ends fall. */
#define LUCK 1
#define GATHERED_PERCENT 90

static const struct explanation explanations[STRAY_CAUSE_COUNT] = {
	[STRAY_NOT_LINKED] = { "not-ordered", "the order file never reached the linker",
			       "Link with `hotorder link`, or check that the file's format is that linker's." },
	[STRAY_NOT_LINKED_OR_SHARED] = { "not-ordered-or-no-function-sections",
					 "the order file never reached the linker, or there was no -ffunction-sections",
					 "Build with -g, or pass --link-map, to tell which." },
	[STRAY_SHARED_SECTION] = { "no-function-sections", "compiled without -ffunction-sections",
				   "Add that flag; under -flto, add it to the link too." },
	[STRAY_SAME_NAMES] = { "same-section-names",
			       "their sections have the same name, as under -fno-unique-section-names",
			       "Link with `hotorder link`, which tells them apart." },
	[STRAY_FOREIGN_CODE] = { "foreign-code",
				 "code from an archive or assembly, with no section for each function",
				 "Rebuild it with -ffunction-sections, or have `hotorder link` move it whole." },
	[STRAY_OTHER_OUTPUT] = { "other-output-section",
				 "-z keep-text-section-prefix, or a script, keeps them in another output section",
				 "Link without that, so that all the code that ran can lie together." },
	[STRAY_NOT_LISTED] = { "other-order",
			       "not in the order, which was made from another profile or build",
			       "Link again with `hotorder link`, or make the order with `hotorder order --binary`." },
};

static const struct explanation diluted = {
	"wider-order",
	"code that did not run lies among the rest, as in an order made from another profile",
	"Link again with `hotorder link`."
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

static double saving(double actual, double best, int slack)
{
	return MAX(0, percent_of(round(actual) - round(best) - slack, round(actual)));
}

static double excess_of(struct footprint actual, struct footprint best, int slack)
{
	return MAX(saving(actual.pages, best.pages, slack),
		   saving(actual.windows, best.windows, slack));
}

static struct footprint footprint_by(const struct fit_units *units, const struct strategy *strategy,
				     bool fini_first)
{
	g_autoptr(GArray) order = strategy_order(strategy, units->workload);

	return fit_units_predict(units, order, fini_first);
}

/* The user may have chosen a strategy that serves each run less well. It still wastes no room. */
static const struct strategy *find_other_strategy(const struct judgement *judgement,
						  const struct fit_units *units)
{
	const struct strategy *strategy = strategy_find(NULL, NULL);
	g_autoptr(GArray) order = strategy_order(strategy_after(strategy), units->workload);
	g_autoptr(GArray) no_runs = g_array_new(false, false, sizeof(struct need));
	struct workload all_runs_as_one = *units->workload;
	struct fit_units as_one = *units;

	all_runs_as_one.runs = no_runs;
	as_one.workload = &all_runs_as_one;
	if (excess_of(fit_units_predict(&as_one, NULL, false),
		      fit_units_predict(&as_one, order, false), LUCK) > judgement->threshold)
		return NULL;
	while ((strategy = strategy_after(strategy)))
		if (excess_of(judgement->actual, footprint_by(units, strategy, false), LUCK) <=
		    judgement->threshold)
			break;
	return strategy;
}

/* Returns whether the layout passes. */
static bool weigh_layout(struct judgement *judgement, const struct fit_units *units)
{
	const struct strays *strays = &judgement->strays;
	bool is_gathered = percent_of(strays->gathered, strays->total) >= GATHERED_PERCENT;

	judgement->actual = fit_units_predict(units, NULL, false);
	/* Where an order has left .fini behind, a script or a marker may have required that. */
	judgement->best = footprint_by(units, strategy_find(NULL, NULL),
				       !is_gathered && !units->fit->release->sections.is_from_gold);
	judgement->best.pages = MIN(judgement->best.pages, judgement->actual.pages);
	judgement->best.windows = MIN(judgement->best.windows, judgement->actual.windows);
	judgement->excess = excess_of(judgement->actual, judgement->best, is_gathered ? LUCK : 0);
	if (judgement->excess <= judgement->threshold)
		return true;
	if (!is_gathered || !find_other_strategy(judgement, units))
		return false;
	g_ptr_array_add(
		judgement->notes,
		g_strdup(
			"the code that ran lies together, but the default strategy would give each run fewer pages"));
	return true;
}

/* Takes the symbols. */
static void add_cause(struct judgement *judgement, const struct explanation *explanation,
		      double percent, GPtrArray *symbols)
{
	struct cause cause = { explanation, percent, symbols };

	g_array_append_val(judgement->causes, cause);
}

static void add_stray_causes(struct judgement *judgement)
{
	const struct strays *strays = &judgement->strays;
	guint before = judgement->causes->len;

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

static void add_notes(struct judgement *judgement)
{
	g_autofree char *sections = fit_list_text_sections(judgement->fitting->fit);

	if (sections)
		g_ptr_array_add(
			judgement->notes,
			g_strdup_printf(
				"-z keep-text-section-prefix, or a script, spreads the code that ran over %s",
				sections));
	g_ptr_array_extend_and_steal(judgement->notes, fitting_warnings(judgement->fitting));
}

static void cause_clear(void *cause)
{
	g_ptr_array_unref(((struct cause *)cause)->symbols);
}

void judgement_make(struct judgement *judgement, const struct fitting *fitting, double threshold)
{
	double missing = fitting_missing_percent(fitting);
	g_autoptr(FitUnits) units = NULL;

	*judgement = (struct judgement){ .fitting = fitting,
					 .threshold = threshold,
					 .causes = g_array_new(false, false, sizeof(struct cause)),
					 .notes = g_ptr_array_new_with_free_func(g_free) };
	g_array_set_clear_func(judgement->causes, cause_clear);
	check_blocks(judgement);
	if (missing > MAX(threshold, STALE_PERCENT))
		add_cause(judgement, &stale_profile, missing, fitting_missing_symbols(fitting));
	judgement->is_stale = judgement->causes->len;
	indivisible_mark(fitting->fit);
	/* Not by file: lld and gold move all the functions of one name. */
	units = fit_units_new(fitting->fit, false);
	strays_find(&judgement->strays, units);
	if (!weigh_layout(judgement, units))
		add_stray_causes(judgement);
	judgement->passed = !judgement->causes->len;
	if (judgement->passed)
		add_notes(judgement);
}

void judgement_clear(struct judgement *judgement)
{
	strays_clear(&judgement->strays);
	splitting_clear(&judgement->splitting);
	g_free(judgement->blocks);
	g_clear_pointer(&judgement->causes, g_array_unref);
	g_clear_pointer(&judgement->notes, g_ptr_array_unref);
}
