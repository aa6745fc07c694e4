/* SPDX-License-Identifier: MIT */
#include "output/report/verdict.h"

#include <math.h>

#include "output/json-value.h"

#define LISTED_STRAYS 20

static void print_cause(const struct cause *cause)
{
	g_autofree char *functions = list_symbols(cause->symbols);

	printf("\nCause (%.1f%%): %s\n", cause->percent, cause->explanation->text);
	if (*functions)
		printf("  %s\n", functions);
	printf("  %s\n", cause->explanation->advice);
}

static const char *reservation(const struct judgement *judgement)
{
	if (judgement->is_stale)
		return ", and the profile is stale";
	return judgement->strays.total ? "" : ", but there is nothing to judge";
}

static void print_headline(const struct judgement *judgement)
{
	const char *path = judgement->fitting->release->path;
	const struct trial *trial = judgement->trial;

	if (trial && trial->status)
		text_print_line("FAIL: the command that ran %s ended with status %d", path,
				trial->status);
	else if (trial && trial_excess(trial) > trial->budget)
		text_print_line("FAIL: in this run, %s needed %.0f%% more windows than predicted",
				path, trial_excess(trial));
	else
		text_print_line(
			"%s: %s would need %.1f%% fewer pages or windows in the %s order (limit %g%%)%s",
			judgement->passed ? "PASS" : "FAIL", path, judgement->excess,
			judgement->strategy ? judgement->strategy : "best", judgement->threshold,
			reservation(judgement));
}

static void print_forecast(const struct judgement *judgement)
{
	if (judgement->unseen.pages > 0)
		printf("Forecast:  %s on the training work, %s on new work of this kind\n",
		       footprint_describe(judgement->actual).text,
		       footprint_describe(judgement->unseen).text);
	else
		puts("Forecast:  " ONE_KIND_NOTE);
}

static void print_strays(const struct trial *trial)
{
	if (trial->strays->len)
		printf("\n%s ran that the training never saw:\n%8s %8s  FUNCTION\n",
		       COUNTED(trial->strays->len, "function"), "WINDOWS", "BYTES");
	for (guint i = 0; i < MIN(trial->strays->len, LISTED_STRAYS); i++) {
		const struct trial_stray *stray =
			&g_array_index(trial->strays, struct trial_stray, i);
		g_autofree char *name = symbol_demangle(stray->symbol);

		text_print_line("%8.2f %8s  %s", stray->windows, GROUPED(stray->bytes), name);
	}
	if (trial->strays->len > LISTED_STRAYS)
		puts("--format json lists them all.");
	if (trial->merge_command)
		text_print_line("To add this run to the profile: %s", trial->merge_command);
	else
		puts("To keep this run, and then add it to the profile with `hotorder merge`, pass -o DIR.");
}

static void print_trial(const struct trial *trial)
{
	printf("Run:       %s, against %s predicted for the largest trained run (budget %g%% more)\n",
	       footprint_describe(trial->run).text,
	       COUNTED((uint64_t)llround(trial->predicted.windows), "window"), trial->budget);
}

void output_verdict_table(const struct judgement *judgement)
{
	g_autoptr(GPtrArray) lines = fitting_describe(judgement->fitting);
	const struct strays *strays = &judgement->strays;

	print_headline(judgement);
	for (guint i = 0; i < lines->len; i++)
		text_print_line("%s", (char *)lines->pdata[i]);
	printf("In place:  %s of %s that ran", GROUPED(strays->gathered),
	       COUNTED(strays->total, "release function"));
	if (strays->gathered)
		printf(", at %#" PRIx64 "-%#" PRIx64, strays->start, strays->end);
	printf("\nPredicted: %s\n", footprint_describe(judgement->actual).text);
	printf("At best:   %s\n", footprint_describe(judgement->best).text);
	print_forecast(judgement);
	if (judgement->trial)
		print_trial(judgement->trial);
	if (judgement->blocks)
		text_print_line("Blocks:    %s", judgement->blocks);
	for (guint i = 0; i < judgement->notes->len; i++)
		text_print_line("Note:      %s", (char *)judgement->notes->pdata[i]);
	for (guint i = 0; i < judgement->causes->len; i++)
		print_cause(&g_array_index(judgement->causes, struct cause, i));
	if (judgement->trial && (judgement->trial->strays->len || judgement->trial->merge_command))
		print_strays(judgement->trial);
}

static json_object *cause_value(const struct cause *cause)
{
	json_object *value = json_object_new_object();

	json_put_text(value, "id", cause->explanation->id);
	json_put_text(value, "cause", cause->explanation->text);
	json_put_text(value, "advice", cause->explanation->advice);
	json_object_object_add(value, "symbols", json_texts(cause->symbols));
	return value;
}

static json_object *trial_value(const struct trial *trial)
{
	json_object *value = json_footprint(trial->run), *strays = json_object_new_array();

	json_put_count(value, "predicted_windows", (uint64_t)llround(trial->predicted.windows));
	json_put_text(value, "merge", trial->merge_command);
	for (guint i = 0; i < trial->strays->len; i++) {
		const struct trial_stray *stray =
			&g_array_index(trial->strays, struct trial_stray, i);
		json_object *each = json_object_new_object();

		json_put_text(each, "symbol", stray->symbol);
		json_put_count(each, "bytes", stray->bytes);
		json_put_count(each, "cost_bytes",
			       (uint64_t)llround(stray->windows * WINDOW_BYTES));
		json_object_array_add(strays, each);
	}
	json_object_object_add(value, "strays", strays);
	return value;
}

void output_verdict_json(const struct judgement *judgement)
{
	json_object *top = json_object_new_object(), *predicted = json_object_new_object();
	json_object *causes = json_object_new_array();

	json_object_object_add(top, "pass", json_object_new_boolean(judgement->passed));
	json_put_text(top, "binary", judgement->fitting->release->path);
	json_object_object_add(predicted, "trained", json_footprint(judgement->actual));
	json_object_object_add(predicted, "unseen",
			       judgement->unseen.pages > 0 ? json_footprint(judgement->unseen) :
							     NULL);
	json_object_object_add(top, "predicted", predicted);
	if (judgement->trial)
		json_object_object_add(top, "run", trial_value(judgement->trial));
	json_object_object_add(top, "best", json_footprint(judgement->best));
	for (guint i = 0; i < judgement->causes->len; i++)
		json_object_array_add(
			causes, cause_value(&g_array_index(judgement->causes, struct cause, i)));
	json_object_object_add(top, "causes", causes);
	json_object_object_add(top, "notes", json_texts(judgement->notes));
	json_print(stdout, top, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED);
	putchar('\n');
}
