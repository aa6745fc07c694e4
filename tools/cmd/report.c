/* SPDX-License-Identifier: MIT */
#include "cmd/command.h"
#include "cmd/input.h"
#include "output/report/request.h"

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(InputOptions) input = { 0 };
	g_autofree char *format = NULL, *sort = NULL, *limit = NULL;
	g_auto(GStrv) modules = NULL, names = NULL;
	struct report_request request = { 0 };
	const GOptionEntry options[] = {
		OPTION_TEXT("format", 0, &format, "FORMAT", "table (the default), csv or json"),
		OPTION_TEXT("sort", 0, &sort, "KEY",
			    "calls (the default), hits, first, name, total or self"),
		OPTION_TEXT("limit", 'n', &limit, "N",
			    "Show N rows; 0 is all (default: 40 on a terminal)"),
		OPTION_LIST("module", 0, &modules, "GLOB", "Show only these modules"),
		OPTION_LIST("name", 0, &names, "GLOB",
			    "Show only functions with this name or symbol"),
		OPTION_FLAG("callers", 0, &request.callers, "List each function's callers"),
		OPTION_FLAG("callees", 0, &request.callees, "List what each function called"),
		G_OPTION_ENTRY_NULL,
	};
	g_autoptr(Profile) profile = NULL;

	if (!command_parse_options(command, arguments, options, input_option_entries(&input),
				   error))
		return -1;
	request.modules = modules;
	request.names = names;
	if (!report_request_check(&request, format, sort, error) ||
	    (limit && !parse_number(limit, "--limit", 0, UINT32_MAX, &request.limit, error)))
		return -1;
	profile = input_read_functions(&input, error);
	return profile && report_print(&request, profile, input_paths(&input), error) ? 0 : -1;
}

const struct command command_report = {
	.name = "report",
	.summary = "List the functions that ran, with their calls and hits",
	.run = run,
};
