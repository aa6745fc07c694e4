/* SPDX-License-Identifier: MIT */
#include "store/finish.h"

#include "cmd/command.h"
#include "cmd/input.h"

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(InputOptions) input = { 0 };
	g_autofree char *exiting = NULL;
	const GOptionEntry options[] = {
		{ "exiting", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &exiting, NULL, NULL },
		G_OPTION_ENTRY_NULL,
	};
	g_autoptr(SymbolSources) sources = NULL;

	if (!command_parse_options(command, arguments, options, input_option_entries(&input),
				   error))
		return -1;
	sources = symbol_sources_new(input.symbols, error);
	for (const char *const *path = input_paths(&input); sources && *path; path++)
		if (!(exiting ? finish_exiting(*path, exiting, error) :
				finish_directory(*path, sources, error)))
			return -1;
	return 0;
}

const struct command command_finish = {
	.name = "finish",
	.summary = "Write the results of a data directory's raw records",
	.run = run,
};
