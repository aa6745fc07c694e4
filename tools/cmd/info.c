/* SPDX-License-Identifier: MIT */
#include "output/report/info.h"

#include "cmd/command.h"
#include "cmd/input.h"

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(InputOptions) input = { 0 };
	g_autoptr(Profile) profile = NULL;

	if (!command_parse_options(command, arguments, input_option_entries(&input), NULL, error))
		return -1;
	profile = input_read(&input, error);
	if (!profile)
		return -1;
	output_info(profile);
	return 0;
}

const struct command command_info = {
	.name = "info",
	.summary = "Describe a profile: its runs, its modules, and anything that it lacks",
	.run = run,
};
