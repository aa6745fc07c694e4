/* SPDX-License-Identifier: MIT */
#include "cmd/command.h"
#include "cmd/input.h"
#include "output/export/request.h"

#define DEFAULT_NODES 40
#define DEFAULT_EDGES 60

static bool export_unfitted(const struct input_options *input, const struct export_request *request,
			    GError **error)
{
	g_autoptr(Profile) profile = input_read_functions(input, error);

	return profile && export_write(request, profile, error);
}

static bool export_fitted(const struct input_options *input, const struct export_request *request,
			  GError **error)
{
	g_auto(Fitting) fitting = { 0 };

	return input_fit(&fitting, input, &request->fit, error) &&
	       export_write_fitted(request, &fitting, error);
}

static bool parse_limit(const struct export_request *request, const char *text, const char *option,
			uint64_t *limit, GError **error)
{
	if (text && request->format->write != output_dot)
		return fail_usage(error, "%s needs --format dot", option);
	return !text || parse_number(text, option, 0, UINT32_MAX, limit, error);
}

static bool check_fitting(struct export_request *request, const char *strategy, GError **error)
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
	g_auto(InputOptions) input = { 0 };
	g_auto(ExportRequest) request = { .job = { .most_nodes = DEFAULT_NODES,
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

	if (!command_parse_options(command, arguments, options, input_option_entries(&input),
				   error))
		return -1;
	request.fit.binary = binary;
	request.job.inputs = input_paths(&input);
	request.inputs = input.paths;
	request.job.symbols = input.symbols;
	if (!export_choose_format(&request, format, error) ||
	    !parse_limit(&request, nodes, "--nodes", &request.job.most_nodes, error) ||
	    !parse_limit(&request, edges, "--edges", &request.job.most_edges, error) ||
	    !check_fitting(&request, strategy, error) ||
	    !input_check_output(&input, binary, request.output, error))
		return -1;
	return (binary ? export_fitted : export_unfitted)(&input, &request, error) ? 0 : -1;
}

const struct command command_export = {
	.name = "export",
	.summary = "Write the recording for other viewers, or as a web page",
	.run = run,
};
