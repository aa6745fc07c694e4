/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "cmd/command.h"
#include "cmd/input.h"
#include "cmd/log-option.h"
#include "cmd/record-traps.h"
#include "elf/program.h"
#include "layout/strategy.h"
#include "process/child.h"
#include "record-format.h"
#include "record/drain.h"
#include "record/preload.h"
#include "record/summary.h"
#include "store/prepare.h"
#include "store/results.h"

struct recording {
	const char *directory;
	bool append;
	char **command;
	char *program_path;
	char **environment;
	bool quiet;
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
		summary_print(profile, recording->directory, recording->quiet);
}

static int record(struct recording *recording, GError **error)
{
	struct preparation preparation;
	struct child child;
	int status = -1;

	if (prepare_directory(&preparation, recording->directory, recording->append, error)) {
		set_variable(recording, "HOTORDER_DIR", preparation.path);
		if (child_start(&child, recording->command, recording->environment, NULL, error)) {
			prepare_confirm(&preparation);
			drain_until_exit(&child, preparation.path);
			prepare_release(&preparation);
			summary_tell_signal(recording->command[0], child.status);
			finish(recording, preparation.path);
			status = child_exit_status(&child);
		} else {
			prepare_undo(&preparation);
		}
	}
	prepare_clear(&preparation);
	return status;
}

/* `unfit` is an option that was given and needs the runtime, or NULL. */
static int record_unmodified(const struct recording *recording, const struct trap_options *traps,
			     const char *unfit, GError **error)
{
	const char *interval = g_environ_getenv(recording->environment, "HOTORDER_INTERVAL");

	if (unfit)
		return fail_usage(error,
				  "%s cannot be used with %s: it needs a build with "
				  "-finstrument-functions, since traps see only first calls",
				  unfit, trap_options_mode(traps));
	return record_with_traps(
		&(struct trap_recording){
			traps, recording->command, recording->directory,
			g_environ_getenv(recording->environment, "HOTORDER_STRATEGY"),
			recording->append, recording->quiet,
			interval && *interval ? g_ascii_strtoull(interval, NULL, 10) :
						RECORD_DEFAULT_INTERVAL_MS },
		error);
}

/* The options that the runtime acts on. */
struct runtime_options {
	char *log, *plugin;
	gboolean paused, dotnet;
};

static const char *runtime_option_given(const struct runtime_options *options)
{
	if (options->log)
		return "--log";
	if (strcmp(variable_or("HOTORDER_LOG", "0"), "0") != 0)
		return "HOTORDER_LOG";
	if (options->plugin)
		return "--plugin";
	if (options->paused)
		return "--paused";
	return options->dotnet ? "--dotnet" : NULL;
}

static int record_instrumented(struct recording *recording, const struct runtime_options *options,
			       GError **error)
{
	recording->program_path = g_find_program_in_path(*recording->command);
	if (options->log && !recording->program_path && !g_strcmp0(*recording->command, "timed")) {
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED,
			    "there is no command \"timed\"; write --log=timed");
		return -1;
	}
	set_variable(recording, "HOTORDER_PAUSED", options->paused ? "1" : NULL);
	if (set_plugin(recording, options->plugin, error) &&
	    log_option_apply(&recording->environment, options->log, error) &&
	    (!options->dotnet || preload_set_dotnet(&recording->environment, error)) &&
	    preload_set_environment(&recording->environment, recording->program_path, error))
		return record(recording, error);
	return -1;
}

static bool check_arguments(const struct recording *recording, const struct trap_options *traps,
			    GError **error)
{
	if (!*recording->command && !traps->pid)
		return fail_usage(error,
				  "name the command to record: hotorder record -- COMMAND...");
	if (!trap_options_mode(traps) && trap_options_extra(traps))
		return fail_usage(error, "%s needs --no-rebuild, --blocks or -p",
				  trap_options_extra(traps));
	return *recording->directory || fail_usage(error, "the directory of -o is empty");
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *output = NULL, *interval = NULL, *strategy = NULL;
	struct runtime_options runtime = { 0 };
	g_auto(TrapOptions) traps = { 0 };
	gboolean append = false, quiet = false;
	const GOptionEntry options[] = {
		OPTION_TEXT("output", 'o', &output, "DIR",
			    "Record into DIR (default: hotorder.data)"),
		OPTION_FLAG("append", 0, &append, "Add to DIR instead of moving it to DIR.old"),
		OPTION_TEXT("interval", 0, &interval, "MS",
			    "Count hits in intervals of MS (default: 1000)"),
		OPTION_TEXT("strategy", 0, &strategy, "S",
			    "Order the scripts as `hotorder order` would"),
		TRAP_OPTION_ENTRIES(traps),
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

	log_option_complete(arguments, options);
	program = command_parse(command, arguments, options, NULL, error);
	recording = (struct recording){
		output ? output : input_default(), append, program, NULL, g_get_environ(), quiet
	};
	if (program && check_arguments(&recording, &traps, error) &&
	    set_interval(&recording, interval, error) &&
	    set_strategy(&recording, strategy, error) && set_log_file(&recording, error))
		status = trap_options_mode(&traps) ?
				 record_unmodified(&recording, &traps,
						   runtime_option_given(&runtime), error) :
				 record_instrumented(&recording, &runtime, error);
	g_free(runtime.log);
	g_free(runtime.plugin);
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
