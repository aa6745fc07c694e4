/* SPDX-License-Identifier: MIT */
#include <stdio.h>

#include "base/text.h"
#include "cmd/command.h"
#include "cmd/input.h"
#include "fit/link-check.h"
#include "fit/splitting.h"
#include "fit/units.h"

#define DEFAULT_THRESHOLD 10

static const char *const explanations[CAUSE_COUNT][2] = {
	[CAUSE_NOT_LINKED] = { "the order file never reached the linker",
			       "Link with it, as in -Wl,-T,FILE, and check that its format is that linker's." },
	[CAUSE_NOT_LINKED_OR_SHARED] = { "the order file never reached the linker, or there was no -ffunction-sections",
					 "Build with -g, or pass --link-map, to tell which." },
	[CAUSE_SHARED_SECTION] = { "compiled without -ffunction-sections",
				   "Add that flag; under -flto, add it to the link too." },
	[CAUSE_FOREIGN_CODE] = { "code from an archive or assembly, with no section for each function",
				 "Rebuild it with -ffunction-sections, or move it whole with `order --link-map`." },
	[CAUSE_OWN_SECTION] = { "the source puts it in a section of its own, outside .text",
				"No order can move it." },
	[CAUSE_NOT_LISTED] = { "not in the order, which was made from another profile or build",
			       "Make it again with `hotorder order --binary`." },
};

static void print_line(const char *text)
{
	g_autofree char *printable = text_printable(text);

	puts(printable);
}

static void print_cause(const char *const explanation[2], double percent, const char *functions)
{
	printf("\nCause (%.1f%%): %s\n  %s\n  %s\n", percent, explanation[0], functions,
	       explanation[1]);
}

static void print_causes(const struct link_check *check)
{
	for (size_t i = 0; i < CAUSE_COUNT; i++) {
		g_autofree char *functions = list_symbols(check->causes[i].symbols);

		if (check->causes[i].symbols->len)
			print_cause(explanations[i],
				    percent_of(check->causes[i].weight,
					       check->placed_weight + check->misplaced_weight),
				    functions);
	}
}

static void print_figures(const struct fitting *fitting, const struct link_check *check)
{
	g_autoptr(GPtrArray) lines = fitting_describe(fitting);
	g_autoptr(FitUnits) units = fit_units_new(fitting->fit, true);
	struct footprint footprint = fit_units_predict(units, NULL, false);

	for (guint i = 0; i < lines->len; i++)
		print_line(lines->pdata[i]);
	printf("In place:  %s of %s that ran, %.1f%% by weight", GROUPED(check->placed),
	       COUNTED(check->placed + check->misplaced, "release function"),
	       percent_of(check->placed_weight, check->placed_weight + check->misplaced_weight));
	if (check->placed)
		printf(", at %#" PRIx64 "-%#" PRIx64, check->start, check->end);
	putchar('\n');
	printf("Predicted: %s\n", footprint_describe(footprint).text);
}

/* Returns the percentage of the functions with blocks that have changed since. */
static double check_blocks(const struct fitting *fitting, struct splitting *splitting,
			   GError **why_not)
{
	if (!fitting_has_blocks(fitting) || !splitting_of_fit(splitting, fitting, why_not))
		return 0;
	return percent_of(splitting->changed->len,
			  splitting->changed->len + splitting->splits->len);
}

static void print_blocks(const struct splitting *splitting, double changed, const GError *why_not)
{
	static const char *const stale[] = {
		"the recorded blocks no longer fit these functions, whose source or flags have changed",
		"Record again with --blocks, and make the list anew."
	};
	g_autofree char *functions = changed > 0 ? list_symbols(splitting->changed) : NULL;
	g_autofree char *problem =
		why_not ? g_strconcat("Blocks:    ", why_not->message, NULL) : NULL;

	if (problem)
		print_line(problem);
	else if (splitting->splits)
		printf("Blocks:    those of %s still fit\n",
		       COUNTED(splitting->splits->len, "function"));
	if (functions)
		print_cause(stale, changed, functions);
}

static bool verify(const struct fitting *fitting, double threshold)
{
	static const char *const stale[] = {
		"the profile is stale: the binary lacks these functions",
		"Record this version of the program."
	};
	g_auto(LinkCheck) check = { 0 };
	g_auto(Splitting) splitting = { 0 };
	g_autoptr(GError) unchecked = NULL;
	double changed = check_blocks(fitting, &splitting, &unchecked);
	double missing = fitting_missing_percent(fitting), misplaced;
	bool is_stale = missing > MAX(threshold, STALE_PERCENT) || changed > threshold, passed;
	g_autofree char *verdict = NULL, *functions = fitting_list_missing(fitting);

	link_check_run(&check, fitting->fit);
	misplaced =
		percent_of(check.misplaced_weight, check.placed_weight + check.misplaced_weight);
	passed = misplaced <= threshold && !is_stale;
	verdict = g_strdup_printf("%s: %s %s the order: %.1f%% is out of place (limit %g%%)%s",
				  passed ? "PASS" : "FAIL", fitting->release->path,
				  passed ? "follows" : "does not follow", misplaced, threshold,
				  is_stale ? ", and the profile is stale" : "");
	print_line(verdict);
	print_figures(fitting, &check);
	print_blocks(&splitting, changed, unchecked);
	if (missing > STALE_PERCENT)
		print_cause(stale, missing, functions);
	print_causes(&check);
	return passed;
}

static bool parse_threshold(const char *text, double *threshold, GError **error)
{
	char *end = NULL;

	*threshold = text ? g_ascii_strtod(text, &end) : DEFAULT_THRESHOLD;
	return !text ||
	       (end != text && (!*end || g_str_equal(end, "%")) && *threshold >= 0 &&
		*threshold <= 100) ||
	       fail_usage(error, "--threshold is \"%s\", not a percentage from 0 to 100", text);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(InputOptions) input = { 0 };
	g_auto(FitOptions) fit = { 0 };
	g_autofree char *threshold_text = NULL;
	const GOptionEntry options[] = {
		FIT_OPTION_ENTRIES(fit),
		OPTION_TEXT("threshold", 0, &threshold_text, "PERCENT",
			    "Fail if more than this, by weight, is out of place (default: 10)"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) rest =
		command_parse(command, arguments, options, input_option_entries(&input), error);
	g_auto(Fitting) fitting = { 0 };
	double threshold;

	if (!rest || !parse_threshold(threshold_text, &threshold, error))
		return -1;
	if (g_strv_length(rest) != 1)
		return fail_usage(error, "name one binary to check: hotorder verify BINARY");
	fit.binary = *rest;
	if (!input_fit(&fitting, &input, &fit, error))
		return -1;
	return verify(&fitting, threshold) ? 0 : 1;
}

const struct command command_verify = {
	.name = "verify",
	.arguments = "BINARY",
	.summary = "Check that a link followed the order, and say why if it did not",
	.run = run,
};
