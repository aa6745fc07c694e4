/* SPDX-License-Identifier: MIT */
#include "base/choice.h"
#include "cmd/command.h"
#include "cmd/input.h"
#include "output/report/verdict.h"

#define DEFAULT_THRESHOLD 10

static const struct format {
	const char *name;
	void (*print)(const struct judgement *judgement);
} formats[] = {
	{ "table", output_verdict_table },
	{ "json", output_verdict_json },
};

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
	g_autofree char *threshold_text = NULL, *format_name = NULL;
	const GOptionEntry options[] = {
		FIT_OPTION_ENTRIES(fit),
		OPTION_TEXT("threshold", 0, &threshold_text, "PERCENT",
			    "Fail if the best order would save more than this (default: 10)"),
		OPTION_TEXT("format", 0, &format_name, "FORMAT", "table (the default) or json"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) rest =
		command_parse(command, arguments, options, input_option_entries(&input), error);
	g_auto(Fitting) fitting = { 0 };
	const struct format *format = rest ? CHOOSE(formats, "format", format_name, error) : NULL;
	g_auto(Judgement) judgement = { 0 };
	double threshold;

	if (!rest || !format || !parse_threshold(threshold_text, &threshold, error))
		return -1;
	if (g_strv_length(rest) != 1)
		return fail_usage(error, "name one binary to check: hotorder verify BINARY");
	fit.binary = *rest;
	if (!input_fit(&fitting, &input, &fit, error))
		return -1;
	judgement_make(&judgement, &fitting, threshold);
	format->print(&judgement);
	return judgement.passed ? 0 : 1;
}

const struct command command_verify = {
	.name = "verify",
	.arguments = "BINARY",
	.summary = "Check that a binary is as well ordered as it could be, and say why if not",
	.run = run,
};
