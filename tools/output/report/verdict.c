/* SPDX-License-Identifier: MIT */
#include "output/report/verdict.h"

#include <math.h>

#include "output/json-value.h"

G_GNUC_PRINTF(1, 2) static void print_line(const char *format, ...)
{
	g_autofree char *text = NULL, *printable = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	printable = text_printable(text);
	puts(printable);
}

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

void output_verdict_table(const struct judgement *judgement)
{
	g_autoptr(GPtrArray) lines = fitting_describe(judgement->fitting);
	const struct strays *strays = &judgement->strays;

	print_line("%s: %s would need %.1f%% fewer pages or windows in the %s order (limit %g%%)%s",
		   judgement->passed ? "PASS" : "FAIL", judgement->fitting->release->path,
		   judgement->excess, judgement->strategy ? judgement->strategy : "best",
		   judgement->threshold, reservation(judgement));
	for (guint i = 0; i < lines->len; i++)
		print_line("%s", (char *)lines->pdata[i]);
	printf("In place:  %s of %s that ran", GROUPED(strays->gathered),
	       COUNTED(strays->total, "release function"));
	if (strays->gathered)
		printf(", at %#" PRIx64 "-%#" PRIx64, strays->start, strays->end);
	printf("\nPredicted: %s\n", footprint_describe(judgement->actual).text);
	printf("At best:   %s\n", footprint_describe(judgement->best).text);
	if (judgement->blocks)
		print_line("Blocks:    %s", judgement->blocks);
	for (guint i = 0; i < judgement->notes->len; i++)
		print_line("Note:      %s", (char *)judgement->notes->pdata[i]);
	for (guint i = 0; i < judgement->causes->len; i++)
		print_cause(&g_array_index(judgement->causes, struct cause, i));
}

static json_object *footprint_value(struct footprint footprint)
{
	json_object *value = json_object_new_object();

	json_put_count(value, "pages", (uint64_t)llround(footprint.pages));
	json_put_count(value, "windows", (uint64_t)llround(footprint.windows));
	return value;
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

void output_verdict_json(const struct judgement *judgement)
{
	json_object *top = json_object_new_object(), *predicted = json_object_new_object();
	json_object *causes = json_object_new_array();

	json_object_object_add(top, "pass", json_object_new_boolean(judgement->passed));
	json_put_text(top, "binary", judgement->fitting->release->path);
	json_object_object_add(predicted, "trained", footprint_value(judgement->actual));
	json_object_object_add(predicted, "unseen", NULL);
	json_object_object_add(top, "predicted", predicted);
	json_object_object_add(top, "best", footprint_value(judgement->best));
	for (guint i = 0; i < judgement->causes->len; i++)
		json_object_array_add(
			causes, cause_value(&g_array_index(judgement->causes, struct cause, i)));
	json_object_object_add(top, "causes", causes);
	json_object_object_add(top, "notes", json_texts(judgement->notes));
	json_print(stdout, top, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED);
	putchar('\n');
}
