/* SPDX-License-Identifier: MIT */
#include "output/export/export.h"

#include "base/choice.h"
#include "base/output-file.h"
#include "cmd/command.h"
#include "cmd/export-binary.h"

#define DEFAULT_NODES 40
#define DEFAULT_EDGES 60

static const struct format {
	const char *name;
	bool (*write)(FILE *stream, const struct export_job *job, GError **error);
	enum { NEEDS_NOTHING, NEEDS_CALLS, NEEDS_LOG } needs;
} formats[] = {
	{ "chrome", output_chrome, NEEDS_LOG },		{ "folded", output_folded, NEEDS_LOG },
	{ "callgrind", output_callgrind, NEEDS_CALLS }, { "dot", output_dot, NEEDS_CALLS },
	{ "html", output_html, NEEDS_NOTHING },
};

struct request {
	struct input_options input;
	struct fit_options fit;
	const struct strategy *strategy;
	const struct format *format;
	char *output;
	struct export_job job;
};

static bool check_needs(const struct format *format, const struct profile *profile,
			const struct log_set *logs, GError **error)
{
	uint64_t calls = profile_totals(profile, NULL).calls;

	if (format->needs == NEEDS_CALLS && !calls)
		return fail(error,
			    "%s needs call counts, and this profile has none; record a build that "
			    "has -finstrument-functions, or use --format html",
			    format->name);
	if (format->needs != NEEDS_LOG)
		return true;
	if (!log_set_require(logs, format->name, error))
		return false;
	warn_of_unlogged(logs, profile);
	return true;
}

static bool write_export(const struct request *request, struct profile *profile, GError **error)
{
	const char *default_inputs[] = { input_default(), NULL };
	const struct format *format = request->format;
	struct export_job job = request->job;
	g_autoptr(LogCosts) costs = NULL;
	g_auto(OutputFile) file = { 0 };
	g_auto(LogSet) logs = { 0 };
	bool is_exact;

	if (format->needs != NEEDS_NOTHING)
		input_open_logs(&request->input, &logs);
	if (!check_needs(format, profile, &logs, error))
		return false;
	is_exact = format->write == output_callgrind &&
		   log_set_covers(&logs, logs.calls, profile_totals(profile, NULL).calls);
	if (is_exact || (format->needs == NEEDS_CALLS && log_costs_have_new_edges(&logs, profile)))
		costs = input_add_costs(&logs, profile, true);
	if (is_exact)
		log_set_warn_of_untimed(&logs, "the export has none");
	job.profile = profile;
	job.inputs =
		request->input.paths ? (const char *const *)request->input.paths : default_inputs;
	job.logs = &logs;
	job.costs = is_exact ? costs : NULL;
	return output_file_open(&file, request->output, error) &&
	       format->write(file.stream, &job, error) && output_file_commit(&file, error);
}

static bool export_profile(struct request *request, GError **error)
{
	g_autoptr(Profile) profile = input_read_functions(&request->input, error);

	return profile && write_export(request, profile, error);
}

static bool export_fitted(struct request *request, GError **error)
{
	g_auto(Fitting) fitting = { 0 };
	g_autoptr(FitUnits) units = NULL;
	g_autoptr(Relinking) relinking = NULL;

	if (!input_fit(&fitting, &request->input, &request->fit, error))
		return false;
	units = fit_units_new(fitting.fit, true);
	relinking = relinking_new(&(struct relinking_source){ &fitting, units, request->strategy,
							      &request->input, &request->fit });
	for (guint i = 0; i < relinking->warnings->len; i++)
		say("warning: %s", (char *)relinking->warnings->pdata[i]);
	request->job.relinking = relinking;
	return write_export(request, fitting.profile, error);
}

static bool choose_format(struct request *request, const char *name, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);

	if (name) {
		request->format = CHOOSE(formats, "format", name, error);
		return request->format;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		g_string_append_printf(names, "%s%s", i ? "|" : "", formats[i].name);
	return fail_usage(error, "choose a format with --format %s", names->str);
}

static bool parse_limit(const struct request *request, const char *text, const char *option,
			uint64_t *limit, GError **error)
{
	if (text && request->format->write != output_dot)
		return fail_usage(error, "%s needs --format dot", option);
	return !text || parse_number(text, option, 0, UINT32_MAX, limit, error);
}

static bool check_fitting(struct request *request, const char *strategy, GError **error)
{
	const struct fit_options *fit = &request->fit;

	if (fit->binary && request->format->write != output_html)
		return fail_usage(error, "--binary needs --format html");
	if (!fit->binary && (strategy || fit->link_map || fit->modules || fit->only_modules))
		return fail_usage(
			error, "--module, --only-modules, --link-map and --strategy need --binary");
	request->strategy = strategy_find(strategy, error);
	return request->strategy;
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *format = NULL, *nodes = NULL, *edges = NULL;
	g_autofree char *binary = NULL, *strategy = NULL;
	struct request request = { .job = { .most_nodes = DEFAULT_NODES,
					    .most_edges = DEFAULT_EDGES } };
	const GOptionEntry options[] = {
		OPTION_TEXT("format", 0, &format, "FORMAT",
			    "chrome, folded, callgrind, dot or html"),
		OPTION_TEXT("output", 'o', &request.output, "FILE",
			    "Write to FILE instead of standard output"),
		OPTION_TEXT("nodes", 0, &nodes, "N",
			    "dot: draw N functions; 0 is all (default: 40)"),
		OPTION_TEXT("edges", 0, &edges, "N", "dot: draw N edges; 0 is all (default: 60)"),
		OPTION_TEXT("binary", 0, &binary, "RELEASE",
			    "html: map this release build's pages, before and after ordering"),
		FIT_OPTION_ENTRIES(request.fit),
		OPTION_TEXT("strategy", 0, &strategy, "S",
			    "Order the map as `hotorder order` would"),
		G_OPTION_ENTRY_NULL,
	};
	bool done = command_parse_options(command, arguments, options,
					  input_option_entries(&request.input), error);

	request.fit.binary = binary;
	done = done && choose_format(&request, format, error) &&
	       parse_limit(&request, nodes, "--nodes", &request.job.most_nodes, error) &&
	       parse_limit(&request, edges, "--edges", &request.job.most_edges, error) &&
	       check_fitting(&request, strategy, error) &&
	       input_check_output(&request.input, binary, request.output, error) &&
	       (binary ? export_fitted : export_profile)(&request, error);
	input_options_clear(&request.input);
	fit_options_clear(&request.fit);
	g_free(request.output);
	return done ? 0 : -1;
}

const struct command command_export = {
	.name = "export",
	.summary = "Write the recording for other viewers, or as a web page",
	.run = run,
};
