/* SPDX-License-Identifier: MIT */
#include "cmd/command.h"
#include "cmd/input.h"
#include "output/order/request.h"

static bool order_unfitted(const struct input_options *input, const struct order_request *request,
			   GError **error)
{
	g_autoptr(Profile) profile = input_read_functions(input, error);

	return profile && order_write_unfitted(request, profile, error);
}

static bool order_fitted(const struct input_options *input, const struct order_request *request,
			 GError **error)
{
	g_auto(Fitting) fitting = { 0 };

	return input_fit(&fitting, input, &request->fit, error) &&
	       order_write_fitted(request, &fitting, error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *format = NULL, *strategy = NULL, *binary = NULL;
	g_auto(InputOptions) input = { 0 };
	g_auto(OrderRequest) request = { 0 };
	const GOptionEntry options[] = {
		OPTION_TEXT("binary", 0, &binary, "RELEASE",
			    "Fit the order to this release build, and predict its pages"),
		FIT_OPTION_ENTRIES(request.fit),
		OPTION_TEXT("strategy", 0, &strategy, "S",
			    "working-set (the default), startup, callgraph, hits or calls"),
		OPTION_TEXT(
			"format", 0, &format, "FORMAT",
			"ld (the default), ld-ordering, gold, lld, lld-callgraph, msvc or clang-blocks"),
		OPTION_FLAG("huge-pages", 0, &request.huge_pages,
			    "Start and end the ordered code at multiples of 2 MiB"),
		OPTION_TEXT("output", 'o', &request.output, "FILE",
			    "Write to FILE instead of standard output"),
		OPTION_FLAG("quiet", 'q', &request.quiet, "Print only warnings and errors"),
		G_OPTION_ENTRY_NULL,
	};

	if (!command_parse_options(command, arguments, options, input_option_entries(&input),
				   error))
		return -1;
	request.fit.binary = binary;
	if (!order_request_check(&request, format, strategy, error) ||
	    !input_check_output(&input, binary, request.output, error))
		return -1;
	return (binary ? order_fitted : order_unfitted)(&input, &request, error) ? 0 : -1;
}

const struct command command_order = {
	.name = "order",
	.summary = "Write the linker file that puts the functions that ran together",
	.run = run,
};
