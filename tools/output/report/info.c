/* SPDX-License-Identifier: MIT */
#include "output/report/info.h"

#include <stdio.h>

#include "base/text.h"
#include "output/report/losses.h"
#include "profile/format.h"

#define WINDOWS_WORTH_TRAINING 0.5

static void print_time(const char *title, uint64_t ms)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)(ms / 1000));
	g_autofree char *text = g_date_time_format(time, "%F %T UTC");

	printf("%-11s %s\n", title, text);
}

static void print_runs(const struct profile *profile)
{
	uint64_t earliest = ABSENT, latest = 0, intervals = 0;

	for (guint i = 0; i < profile->functions->len; i++) {
		const struct function *function = profile->functions->pdata[i];

		earliest = MIN(earliest, function->since_ms);
		latest = MAX(latest, function->until_ms);
	}
	for (guint i = 0; i < profile->runs->len; i++)
		intervals = count_add(intervals,
				      ((const struct run *)profile->runs->pdata[i])->intervals);
	printf("Runs:       %s", GROUPED(profile->run_count));
	if (profile->runs->len == KEPT_RUNS && profile->run_count > KEPT_RUNS)
		printf(" (the layout is guided by a sample of %d)\n", KEPT_RUNS);
	else
		printf(" (%s)\n", COUNTED(intervals, "interval"));
	if (earliest == ABSENT)
		return;
	print_time("First run:", earliest);
	print_time("Last run:", latest);
}

/* What the runs from this time on were the first to find. */
static void print_found_since(const struct profile *profile, const char *title, const char *runs,
			      uint64_t since_ms)
{
	struct totals all = profile_totals(profile, NULL), found = { 0 };
	double share;

	for (guint i = 0; i < profile->functions->len; i++) {
		const struct function *function = profile->functions->pdata[i];

		if (function_is_counted(function) && function->since_ms >= since_ms) {
			found.functions++;
			found.bytes = count_add(found.bytes, function->name.size);
		}
	}
	share = all.bytes ? (double)found.bytes / (double)all.bytes :
			    (double)found.functions / (double)MAX(all.functions, 1);
	printf("%-11s %s (%s, %.1f%%) in %s\n", title, COUNTED(found.functions, "new function"),
	       COUNTED(found.bytes, "byte"), 100 * share, runs);
}

static void print_new_code(const struct profile *profile)
{
	guint kept = profile->runs->len, quarter = kept / 4;
	uint64_t latest = 0;

	if (kept < 2)
		return;
	for (guint i = 0; i < profile->functions->len; i++)
		latest = MAX(latest,
			     ((const struct function *)profile->functions->pdata[i])->until_ms);
	print_found_since(profile, "New code:", "the last run", latest);
	if (quarter > 1)
		print_found_since(
			profile, "", "the last quarter of the runs",
			((const struct run *)profile->runs->pdata[kept - quarter])->start_ms);
}

static void print_learning(const struct learning *learning)
{
	if (!learning->kinds)
		return;
	printf("Training:   %s of work", COUNTED(learning->kinds, "kind"));
	if (learning->kinds == 1) {
		puts(", so nothing tells how many windows other work will need.\n"
		     "            Record other commands or the test suite with --append.");
		return;
	}
	if (learning->is_bound)
		printf(". New work of this kind runs %.1f new functions, each of which may cost a window",
		       learning->extra_windows);
	else
		printf(". New work of this kind needs %.1f windows more than they do",
		       learning->extra_windows);
	if (learning->with_half > 0)
		printf("; with half of the training, %.1f", learning->with_half);
	printf(".\n            More training is %s paying.%s\n",
	       learning->extra_windows >= WINDOWS_WORTH_TRAINING ? "still" : "no longer",
	       learning->is_bound ? " --binary counts the windows." : "");
}

static bool has_no_calls(struct totals totals)
{
	return totals.uncounted && totals.uncounted == totals.functions;
}

static void print_totals(struct totals totals)
{
	printf("Functions:  %s\n", GROUPED(totals.functions));
	if (totals.blocks)
		printf("Blocks:     %s\n", GROUPED(totals.blocks));
	if (has_no_calls(totals))
		puts("Calls:      not counted; record with --calls for that");
	else if (totals.uncounted)
		printf("Calls:      %s, and none counted for %s\n", GROUPED(totals.calls),
		       COUNTED(totals.uncounted, "function"));
	else
		printf("Calls:      %s\n", GROUPED(totals.calls));
}

static void print_module(const struct profile *profile, const struct module *module)
{
	struct totals totals = profile_totals(profile, module);
	g_autofree char *name = text_printable(module->name);

	printf("\n%s (%s)\n  %s, %s, %s of code\n", name, module_kind_names[module->kind],
	       COUNTED(totals.functions, "function"),
	       has_no_calls(totals) ? "calls not counted" : COUNTED(totals.calls, "call"),
	       COUNTED(totals.bytes, "byte"));
	for (guint i = 0; i < module->builds->len; i++) {
		g_autofree char *id =
			text_printable(g_array_index(module->builds, struct module_build, i).id);

		printf("  build %s\n", id);
	}
}

static void print_marks(const struct profile *profile)
{
	if (g_tree_nnodes(profile->marks))
		puts("Marks:");
	profile_for_each_mark(node, profile) {
		const struct mark *mark = g_tree_node_value(node);
		g_autofree char *name = text_printable(mark->name);

		printf("  %s: %s, first after %s, in interval %s\n", name,
		       COUNTED(mark->times, "time"), COUNTED(mark->functions, "function"),
		       GROUPED(mark->interval));
	}
}

static void print_losses(const struct profile *profile)
{
	printf("State:      %s\n", profile->losses->len ? "incomplete" : "whole");
	for (guint i = 0; i < profile->losses->len; i++) {
		g_autofree char *text =
			loss_describe(&g_array_index(profile->losses, struct loss, i));
		g_autofree char *printable = text_printable(text);

		printf("  %s\n", printable);
	}
}

void output_info(const struct profile *profile, const struct learning *learning)
{
	print_runs(profile);
	print_totals(profile_totals(profile, NULL));
	printf("Call edges: %s\n", GROUPED(profile->edges->len));
	print_new_code(profile);
	print_learning(learning);
	if (profile_is_all_attached(profile))
		puts("Warning:    " NO_STARTUP_WARNING);
	print_marks(profile);
	print_losses(profile);
	for (guint i = 0; i < profile->modules->len; i++)
		print_module(profile, profile->modules->pdata[i]);
}
