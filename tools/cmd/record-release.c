/* SPDX-License-Identifier: MIT */
#include "cmd/record-release.h"

#include "arch/registers.h"

#define MAX_DURATION_S 1e9

void release_options_clear(struct release_options *options)
{
	g_free(options->pid);
	g_free(options->duration);
	g_strfreev(options->modules);
	g_strfreev(options->skipped);
	g_strfreev(options->symbols);
}

const char *release_options_mode(const struct release_options *options)
{
	if (options->pid)
		return "-p";
	if (options->blocks)
		return "--blocks";
	return options->no_rebuild ? "--no-rebuild" : NULL;
}

static const char *trap_option(const struct release_options *options)
{
	if (options->blocks)
		return "--blocks";
	if (options->watch_calls)
		return "--watch-syscalls";
	return options->traps ? "--traps" : NULL;
}

const char *release_options_extra(const struct release_options *options)
{
	if (options->duration)
		return "--duration";
	if (options->modules)
		return "--module";
	if (options->symbols)
		return "--symbols";
	if (options->skipped)
		return "--skip";
	return options->calls ? "--calls" : trap_option(options);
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

bool release_options_apply(const struct release_options *options,
			   struct unmodified_settings *settings, GError **error)
{
	*settings = (struct unmodified_settings){
		.request = { .selection = { .modules = options->modules,
					    .skipped = options->skipped,
					    .blocks = options->blocks,
					    .calls = options->calls,
					    .is_running = options->pid },
			     .watches_all_calls = options->watch_calls },
		.duration = options->duration,
		.uses_traps = trap_option(options),
	};
	return parse_duration(options->duration, &settings->request.duration_us, error) &&
	       parse_pid(options->pid, &settings->request.process, error);
}

static bool check_options(const struct recording *recording, const struct release_options *options,
			  GError **error)
{
	if (!arch_can_trace)
		return fail(error, "%s works only on x86-64", release_options_mode(options));
	if (options->pid && *recording->command)
		return fail_usage(error, "give -p or a command, not both");
	return !options->calls || !trap_option(options) ||
	       fail_usage(error, "--calls cannot be used with %s, since traps see only first calls",
			  trap_option(options));
}

int record_release(const struct recording *recording, const struct release_options *options,
		   GError **error)
{
	g_autoptr(SymbolSources) sources = symbol_sources_new(options->symbols, error);
	struct unmodified_settings settings;

	if (!sources || !check_options(recording, options, error) ||
	    !release_options_apply(options, &settings, error))
		return -1;
	settings.request.selection.sources = sources;
	settings.request.interval_ms = recording->interval_ms;
	return record_unmodified(recording, &settings, error);
}
