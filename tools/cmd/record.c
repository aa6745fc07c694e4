/* SPDX-License-Identifier: MIT */
#include <string.h>
#include <sys/wait.h>

#include "cmd/command.h"
#include "cmd/drain.h"
#include "cmd/input.h"
#include "cmd/log-option.h"
#include "cmd/results.h"
#include "cmd/summary.h"
#include "elf/program.h"
#include "layout/strategy.h"
#include "profile/prepare.h"
#include "record-format.h"
#include "trace/child.h"
#include "trace/preload.h"

struct recording {
	const char *directory;
	bool append;
	char **command;
	char *program_path;
	char **environment;
};

static void set_variable(struct recording *recording, const char *name, const char *value)
{
	if (value)
		recording->environment =
			g_environ_setenv(recording->environment, name, value, true);
}

static bool set_interval(struct recording *recording, const char *option, GError **error)
{
	const char *text = option ? option : variable_or("HOTORDER_INTERVAL", NULL);
	uint64_t interval;

	set_variable(recording, "HOTORDER_INTERVAL", text);
	return !text || parse_number(text, option ? "--interval" : "HOTORDER_INTERVAL", 1,
				     RECORD_MAX_INTERVAL_MS, &interval, error);
}

static bool set_strategy(struct recording *recording, const char *option, GError **error)
{
	const char *name = option ? option : variable_or("HOTORDER_STRATEGY", NULL);

	set_variable(recording, "HOTORDER_STRATEGY", name);
	if (strategy_find(name, error))
		return true;
	g_prefix_error(error, option ? "--strategy: " : "HOTORDER_STRATEGY: ");
	return false;
}

/* The command may change directory, and so may the processes that outlive us. */
static bool set_log_file(struct recording *recording, GError **error)
{
	const char *path = variable_or("HOTORDER_LOG_FILE", NULL);
	g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : NULL;
	g_autofree char *directory = path ? g_path_get_dirname(absolute) : NULL;
	g_autofree char *data = g_canonicalize_filename(recording->directory, NULL);

	set_variable(recording, "HOTORDER_LOG_FILE", absolute);
	if (path && g_file_test(path, G_FILE_TEST_IS_DIR))
		return fail(error, "HOTORDER_LOG_FILE names %s, which is a directory", path);
	return !path || g_file_test(directory, G_FILE_TEST_IS_DIR) || !strcmp(directory, data) ||
	       fail(error, "HOTORDER_LOG_FILE names %s, but there is no directory %s", path,
		    directory);
}

static bool set_plugin(struct recording *recording, const char *option, GError **error)
{
	const char *path = option ? option : variable_or("HOTORDER_PLUGIN", NULL);
	g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : NULL;

	set_variable(recording, "HOTORDER_PLUGIN", absolute);
	if (!path || program_check_plugin(path, error))
		return true;
	g_prefix_error(error, option ? "--plugin: " : "HOTORDER_PLUGIN: ");
	return false;
}

/* The program has run, so its status stands whatever goes wrong here. */
static void finish(const struct recording *recording, const char *path)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Profile) profile = input_read_one(path, NULL, &error);

	if (!profile)
		say("results are not written: %s", error->message);
	else if (!profile->run_count && !profile->losses->len)
		summary_explain_nothing(recording->command[0], recording->program_path);
	else
		summary_print(profile, recording->directory);
}

static int record(struct recording *recording, GError **error)
{
	struct preparation preparation;
	struct child child;
	int status = -1;

	if (prepare_directory(&preparation, recording->directory, recording->append, error)) {
		set_variable(recording, "HOTORDER_DIR", preparation.path);
		if (child_start(&child, recording->command, recording->environment, error)) {
			prepare_confirm(&preparation);
			drain_until_exit(&child, preparation.path);
			prepare_release(&preparation);
			if (WIFSIGNALED(child.status))
				say("%s was ended by signal %d (%s)", recording->command[0],
				    WTERMSIG(child.status), strsignal(WTERMSIG(child.status)));
			finish(recording, preparation.path);
			status = child_exit_status(&child);
		} else {
			prepare_undo(&preparation);
		}
	}
	prepare_clear(&preparation);
	return status;
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *output = NULL, *interval = NULL, *strategy = NULL, *plugin = NULL;
	g_autofree char *log = NULL;
	gboolean append = false, paused = false, dotnet = false;
	const GOptionEntry options[] = {
		OPTION_TEXT("output", 'o', &output, "DIR",
			    "Record into DIR (default: hotorder.data)"),
		OPTION_FLAG("append", 0, &append, "Add to DIR instead of moving it to DIR.old"),
		OPTION_TEXT("interval", 0, &interval, "MS",
			    "Count hits in intervals of MS (default: 1000)"),
		OPTION_TEXT("strategy", 0, &strategy, "S",
			    "Order the scripts as `hotorder order` would"),
		OPTION_TEXT("log", 0, &log, "timed",
			    "With no value, keep every entry and exit; with it, their times too"),
		OPTION_TEXT("plugin", 0, &plugin, "FILE",
			    "Load a plugin into the recorded programs"),
		OPTION_FLAG("paused", 0, &paused,
			    "Count nothing until a program calls hotorder_resume()"),
		OPTION_FLAG("dotnet", 0, &dotnet, "Also record the methods of .NET programs"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) program = NULL;
	struct recording recording;
	int status = -1;

	log_option_complete(arguments, options);
	program = command_parse(command, arguments, options, NULL, error);
	recording = (struct recording){ output ? output : input_default(), append, program, NULL,
					NULL };
	if (!program)
		return -1;
	if (!*program)
		return fail_usage(error,
				  "name the command to record: hotorder record -- COMMAND...");
	if (!*recording.directory)
		return fail_usage(error, "the directory of -o is empty");
	recording.program_path = g_find_program_in_path(*program);
	recording.environment = g_get_environ();
	set_variable(&recording, "HOTORDER_PAUSED", paused ? "1" : NULL);
	if (set_interval(&recording, interval, error) &&
	    set_strategy(&recording, strategy, error) && set_log_file(&recording, error) &&
	    set_plugin(&recording, plugin, error) &&
	    log_option_apply(&recording.environment, log, error) &&
	    (!dotnet || preload_set_dotnet(&recording.environment, error)) &&
	    preload_set_environment(&recording.environment, recording.program_path, error))
		status = record(&recording, error);
	g_free(recording.program_path);
	g_strfreev(recording.environment);
	return status;
}

const struct command command_record = {
	.name = "record",
	.arguments = "[--] COMMAND...",
	.summary = "Run a command, and record the functions that it calls",
	.run = run,
	.runs_program = true,
};
