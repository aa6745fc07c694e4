/* SPDX-License-Identifier: MIT */
#include "output/report/info.h"

#include "cmd/command.h"
#include "cmd/input.h"

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(InputOptions) input = { 0 };
	g_autofree char *binary = NULL;
	const GOptionEntry options[] = {
		OPTION_TEXT("binary", 0, &binary, "FILE",
			    "Weigh the training by the windows of this release"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(Fitting) fitting = { 0 };
	struct learning learning;

	if (!command_parse_options(command, arguments, options, input_option_entries(&input),
				   error))
		return -1;
	if (binary ?
		    !input_fit(&fitting, &input, &(struct fit_options){ .binary = binary }, error) :
		    !(fitting.profile = input_read(&input, error)))
		return -1;
	learning = binary ? learning_of_fit(fitting.fit) : learning_of_profile(fitting.profile);
	output_info(fitting.profile, &learning);
	return 0;
}

const struct command command_info = {
	.name = "info",
	.summary = "Describe a profile: its runs, its modules, and anything that it lacks",
	.run = run,
};
