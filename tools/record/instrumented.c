/* SPDX-License-Identifier: MIT */
#include "record/instrumented.h"

#include <inttypes.h>
#include <string.h>

#include "base/variable.h"
#include "elf/program.h"
#include "process/child.h"
#include "record/crash.h"
#include "record/drain.h"
#include "record/preload.h"
#include "record/summary.h"
#include "store/input.h"
#include "store/prepare.h"
#include "stream-format.h"

struct launch {
	const struct recording *recording;
	char *program_path; /* or NULL */
	char **environment;
};

const char *runtime_option_given(const struct runtime_options *options)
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

static void set_variable(struct launch *launch, const char *name, const char *value)
{
	if (value)
		launch->environment = g_environ_setenv(launch->environment, name, value, true);
}

static bool set_log(struct launch *launch, const char *option, GError **error)
{
	const char *mode = option ? option : variable_or("HOTORDER_LOG", NULL);
	const char *limit = variable_or("HOTORDER_LOG_LIMIT", NULL);

	if (!mode)
		return true;
	if (option && !launch->program_path && !strcmp(*launch->recording->command, "timed"))
		return fail(error, "there is no command \"timed\"; write --log=timed");
	if (limit && strcmp(mode, "0") != 0 && !stream_parse_limit(limit))
		return fail(error, "HOTORDER_LOG_LIMIT is \"%s\"; use " STREAM_LIMIT_RANGE, limit);
	set_variable(launch, "HOTORDER_LOG", mode);
	if (!strcmp(mode, "0") || !strcmp(mode, "1") || !strcmp(mode, "timed"))
		return true;
	return fail(error, "%s is \"%s\"; use %s", option ? "--log" : "HOTORDER_LOG", mode,
		    option ? "--log or --log=timed" : "1 or timed");
}

/* The command may change directory, and so may the processes that outlive us. */
static bool set_log_file(struct launch *launch, GError **error)
{
	const char *path = variable_or("HOTORDER_LOG_FILE", NULL);
	g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : NULL;
	g_autofree char *directory = path ? g_path_get_dirname(absolute) : NULL;
	g_autofree char *data = g_canonicalize_filename(launch->recording->directory, NULL);

	set_variable(launch, "HOTORDER_LOG_FILE", absolute);
	if (path && g_file_test(path, G_FILE_TEST_IS_DIR))
		return fail(error, "HOTORDER_LOG_FILE names %s, which is a directory", path);
	return !path || g_file_test(directory, G_FILE_TEST_IS_DIR) || !strcmp(directory, data) ||
	       fail(error, "HOTORDER_LOG_FILE names %s, but there is no directory %s", path,
		    directory);
}

static bool set_plugin(struct launch *launch, const char *option, GError **error)
{
	const char *path = option ? option : variable_or("HOTORDER_PLUGIN", NULL);
	g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : NULL;

	set_variable(launch, "HOTORDER_PLUGIN", absolute);
	if (!path || program_check_plugin(path, error))
		return true;
	g_prefix_error(error, option ? "--plugin: " : "HOTORDER_PLUGIN: ");
	return false;
}

/* The program has run, so its status stands whatever goes wrong here. */
static void finish(const struct launch *launch, const char *path)
{
	const struct recording *recording = launch->recording;
	g_autoptr(GError) error = NULL;
	g_autoptr(Profile) profile = input_read_one(path, NULL, &error);

	if (!profile)
		say("results are not written: %s", error->message);
	else if (!profile->run_count && !profile->losses->len)
		summary_explain_nothing(*recording->command, launch->program_path);
	else
		summary_print(profile, recording->directory, recording->quiet);
}

static int record(struct launch *launch, GError **error)
{
	const struct recording *recording = launch->recording;
	struct preparation preparation;
	struct child child;
	int status = -1;

	if (prepare_directory(&preparation, recording->directory, recording->append, error)) {
		set_variable(launch, "HOTORDER_DIR", preparation.path);
		if (child_start(&child, recording->command, launch->environment, NULL, error)) {
			prepare_confirm(&preparation);
			drain_until_exit(&child, preparation.path);
			crash_note(&child, *recording->command, preparation.path);
			prepare_release(&preparation);
			summary_tell_signal(*recording->command, child.status);
			finish(launch, preparation.path);
			status = child_exit_status(&child);
		} else {
			prepare_undo(&preparation);
		}
	}
	prepare_clear(&preparation);
	return status;
}

int record_instrumented(const struct recording *recording, const struct runtime_options *options,
			GError **error)
{
	struct launch launch = { recording, g_find_program_in_path(*recording->command),
				 g_get_environ() };
	g_autofree char *interval = g_strdup_printf("%" PRIu64, recording->interval_ms);
	int status = -1;

	set_variable(&launch, "HOTORDER_INTERVAL", interval);
	set_variable(&launch, "HOTORDER_STRATEGY", recording->strategy);
	set_variable(&launch, "HOTORDER_PAUSED", options->paused ? "1" : NULL);
	if (set_log_file(&launch, error) && set_plugin(&launch, options->plugin, error) &&
	    set_log(&launch, options->log, error) &&
	    (!options->dotnet || preload_set_dotnet(&launch.environment, error)) &&
	    preload_set_environment(&launch.environment, error))
		status = record(&launch, error);
	g_free(launch.program_path);
	g_strfreev(launch.environment);
	return status;
}
