/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "cmd/command.h"
#include "cmd/input.h"
#include "cmd/record-release.h"
#include "layout/strategy.h"
#include "record-format.h"
#include "record/instrumented.h"

static bool takes_next_argument(const char *argument, const GOptionEntry *options)
{
	for (const GOptionEntry *option = options; option->long_name; option++)
		if (argument[1] == '-' ? !strcmp(argument + 2, option->long_name) :
					 argument[1] == option->short_name && !argument[2])
			return option->arg != G_OPTION_ARG_NONE;
	return false;
}

/* GLib would take the command's name for the value, so a bare --log is given one beforehand. */
static void complete_log_option(char **arguments, const GOptionEntry *options)
{
	static char with_value[] = "--log=1";

	for (char **at = arguments + 1; *at && **at == '-' && (*at)[1] && strcmp(*at, "--") != 0;
	     at++)
		if (!strcmp(*at, "--log"))
			*at = with_value;
		else if (at[1] && takes_next_argument(*at, options))
			at++;
}

static bool set_interval(struct recording *recording, const char *option, GError **error)
{
	const char *text = option ? option : variable_or("HOTORDER_INTERVAL", NULL);

	recording->interval_ms = RECORD_DEFAULT_INTERVAL_MS;
	return !text || parse_number(text, option ? "--interval" : "HOTORDER_INTERVAL", 1,
				     RECORD_MAX_INTERVAL_MS, &recording->interval_ms, error);
}

static bool set_strategy(struct recording *recording, const char *option, GError **error)
{
	recording->strategy = option ? option : variable_or("HOTORDER_STRATEGY", NULL);
	if (strategy_find(recording->strategy, error))
		return true;
	g_prefix_error(error, option ? "--strategy: " : "HOTORDER_STRATEGY: ");
	return false;
}

static int record(const struct recording *recording, const struct release_options *release,
		  const struct runtime_options *runtime, GError **error)
{
	if (!release_options_mode(release))
		return record_instrumented(recording, runtime, error);
	if (runtime_option_given(runtime))
		return fail_usage(error,
				  "%s cannot be used with %s: it needs a build with "
				  "-finstrument-functions",
				  runtime_option_given(runtime), release_options_mode(release));
	return record_release(recording, release, error);
}

static bool check_arguments(const struct recording *recording,
			    const struct release_options *release, GError **error)
{
	if (!*recording->command && !release->pid)
		return fail_usage(error,
				  "name the command to record: hotorder record -- COMMAND...");
	if (!release_options_mode(release) && release_options_extra(release))
		return fail_usage(error, "%s needs --no-rebuild, --blocks or -p",
				  release_options_extra(release));
	return *recording->directory || fail_usage(error, "the directory of -o is empty");
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *output = NULL, *interval = NULL, *strategy = NULL;
	struct runtime_options runtime = { 0 };
	g_auto(ReleaseOptions) release = { 0 };
	gboolean append = false, quiet = false;
	const GOptionEntry options[] = {
		OPTION_TEXT("output", 'o', &output, "DIR",
			    "Record into DIR (default: hotorder.data)"),
		OPTION_FLAG("append", 0, &append, "Add to DIR instead of moving it to DIR.old"),
		OPTION_TEXT("interval", 0, &interval, "MS",
			    "Count hits in intervals of MS (default: 1000)"),
		OPTION_TEXT("strategy", 0, &strategy, "S",
			    "Order the scripts as `hotorder order` would"),
		RELEASE_OPTION_ENTRIES(release),
		OPTION_TEXT("log", 0, &runtime.log, "timed",
			    "With no value, keep every entry and exit; with it, their times too"),
		OPTION_TEXT("plugin", 0, &runtime.plugin, "FILE",
			    "Load a plugin into the recorded programs"),
		OPTION_FLAG("paused", 0, &runtime.paused,
			    "Count nothing until a program calls hotorder_resume()"),
		OPTION_FLAG("dotnet", 0, &runtime.dotnet,
			    "Also record the methods of .NET programs"),
		OPTION_FLAG("quiet", 'q', &quiet, "Print only warnings and errors"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) program = NULL;
	struct recording recording;
	int status = -1;

	complete_log_option(arguments, options);
	program = command_parse(command, arguments, options, NULL, error);
	recording = (struct recording){ .command = program,
					.directory = output ? output : input_default(),
					.append = append,
					.quiet = quiet };
	if (program && check_arguments(&recording, &release, error) &&
	    set_interval(&recording, interval, error) && set_strategy(&recording, strategy, error))
		status = record(&recording, &release, &runtime, error);
	g_free(runtime.log);
	g_free(runtime.plugin);
	return status;
}

const struct command command_record = {
	.name = "record",
	.arguments = "[--] COMMAND...",
	.summary = "Run a command, and record the functions that it calls",
	.run = run,
	.runs_program = true,
};
