/* SPDX-License-Identifier: MIT */
#include <stdio.h>
#include <string.h>

#include "cmd/command.h"
#include "trace/preload.h"

static int run(const struct command *command, char **arguments, GError **error)
{
	gboolean preload = false, cflags = false, libs = false;
	const GOptionEntry options[] = {
		OPTION_FLAG("preload", 0, &preload, "Print the library's path, for LD_PRELOAD"),
		OPTION_FLAG("cflags", 0, &cflags,
			    "Print the compiler flags for an instrumented build"),
		OPTION_FLAG("libs", 0, &libs,
			    "Print the flags that link the library into a program"),
		G_OPTION_ENTRY_NULL,
	};
	g_autofree char *runtime = NULL, *directory = NULL;

	if (!command_parse_options(command, arguments, options, NULL, error))
		return -1;
	if (!preload && !cflags && !libs)
		return fail_usage(error, "choose --preload, --cflags or --libs");
	runtime = preload_find_runtime(error);
	if (!runtime)
		return -1;
	directory = g_path_get_dirname(runtime);
	if (preload && strpbrk(runtime, " :"))
		say("LD_PRELOAD cannot hold a space or a colon; name the library through a link");
	if (preload)
		puts(runtime);
	if (cflags)
		puts("-finstrument-functions");
	if (libs)
		printf("-L%s -Wl,-rpath,%s -l:" RUNTIME_NAME "\n", directory, directory);
	return 0;
}

const struct command command_config = {
	.name = "config",
	.summary = "Print the library's path and flags",
	.run = run,
};
