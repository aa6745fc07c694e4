/* SPDX-License-Identifier: MIT */
#include "cmd/record-traps.h"

#include "record/traps/session.h"

#define MAX_DURATION_S 1e9

void trap_options_clear(struct trap_options *options)
{
	g_free(options->pid);
	g_free(options->duration);
	g_strfreev(options->modules);
	g_strfreev(options->symbols);
}

const char *trap_options_mode(const struct trap_options *options)
{
	if (options->pid)
		return "-p";
	if (options->blocks)
		return "--blocks";
	return options->no_rebuild ? "--no-rebuild" : NULL;
}

const char *trap_options_extra(const struct trap_options *options)
{
	if (options->duration)
		return "--duration";
	if (options->modules)
		return "--module";
	if (options->symbols)
		return "--symbols";
	return options->watch_calls ? "--watch-syscalls" : NULL;
}

static bool parse_duration(const char *text, gint64 *duration_us, GError **error)
{
	char *end = NULL;
	double seconds = text ? g_ascii_strtod(text, &end) : 0;

	if (text && (*end || !(seconds > 0 && seconds <= MAX_DURATION_S)))
		return fail_usage(error, "--duration is \"%s\", not a number of seconds above 0",
				  text);
	*duration_us = text ? MAX((gint64)(seconds * G_USEC_PER_SEC), 1) : 0;
	return true;
}

static bool parse_pid(const char *text, pid_t *pid, GError **error)
{
	uint64_t number = 0;

	if (text && !parse_number(text, "-p", 1, G_MAXINT, &number, error))
		return false;
	*pid = (pid_t)number;
	return true;
}

static bool make_request(const struct recording *recording, const struct trap_options *options,
			 struct trap_request *request, GError **error)
{
	*request = (struct trap_request){ .selection = { options->modules, options->blocks, NULL },
					  .is_running = options->pid,
					  .watches_all_calls = options->watch_calls,
					  .interval_ms = recording->interval_ms };
	if (!arch_can_trace)
		return fail(error, "%s works only on x86-64", trap_options_mode(options));
	if (options->pid && *recording->command)
		return fail_usage(error, "give -p or a command, not both");
	return parse_duration(options->duration, &request->duration_us, error) &&
	       parse_pid(options->pid, &request->process, error);
}

int record_with_traps(const struct recording *recording, const struct trap_options *options,
		      GError **error)
{
	g_autoptr(SymbolSources) sources = symbol_sources_new(options->symbols, error);
	struct trap_settings settings = { .recording = recording, .duration = options->duration };

	if (!sources || !make_request(recording, options, &settings.request, error))
		return -1;
	settings.request.selection.sources = sources;
	return trap_session_run(&settings, error);
}
