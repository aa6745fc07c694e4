/* SPDX-License-Identifier: MIT */
#include <signal.h>

#include "cmd/command.h"
#include "cmd/input.h"
#include "layout/strategy.h"

/* The runtime starts us with every signal blocked, and with the program's standard error. */
static void reset_signals(void)
{
	sigset_t none;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGTTOU, SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

/* A program's exit gets one line at most, and only about that run. */
static bool finish_exiting(const char *path, const char *id, GError **error)
{
	struct fold fold = { .exiting_run = id };
	const char *strategy = variable_or("HOTORDER_STRATEGY", NULL);
	g_autoptr(Profile) profile = NULL;
	g_autofree char *problem = NULL;

	reset_signals();
	profile = directory_fold(path, &fold, error);
	problem = fold.exiting_run_problem;
	if (fold.not_saved)
		g_propagate_error(error, fold.not_saved);
	if (!profile || fold.not_saved) {
		g_prefix_error(error, "results are not written, and the raw record is kept: ");
		return false;
	}
	if (problem)
		return fail(error, "the profile in %s is incomplete: %s", path, problem);
	if (strategy_find(strategy, error))
		return true;
	g_prefix_error(error, "HOTORDER_STRATEGY is ignored: ");
	return false;
}

static bool finish(const char *path, struct symbol_sources *sources, GError **error)
{
	struct fold fold = { .sources = sources,

			     .always_write = true };
	g_autoptr(Profile) profile = directory_fold(path, &fold, error);

	if (profile)
		warn_of_losses(profile);
	if (fold.not_saved)
		g_propagate_error(error, fold.not_saved);
	return profile && !fold.not_saved;
}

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
	if (!input.paths)
		input.paths = g_strdupv((char *[]){ (char *)input_default(), NULL });
	for (char **path = input.paths; sources && *path; path++)
		if (!(exiting ? finish_exiting(*path, exiting, error) :
				finish(*path, sources, error)))
			return -1;
	return 0;
}

const struct command command_finish = {
	.name = "finish",
	.summary = "Write the results of a data directory's raw records",
	.run = run,
};
