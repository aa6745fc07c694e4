/* SPDX-License-Identifier: MIT */
#include "store/finish.h"

#include <signal.h>

#include "base/variable.h"
#include "layout/strategy.h"
#include "output/report/losses.h"
#include "store/beside.h"
#include "store/directory.h"

/* The runtime starts us with every signal blocked, and with the program's standard error. */
static void reset_signals(void)
{
	sigset_t none;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGTTOU, SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

bool finish_exiting(const char *path, const char *id, GError **error)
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

bool finish_directory(const char *path, struct symbol_sources *sources, GError **error)
{
	struct fold fold = { .sources = sources, .always_write = true };
	g_autoptr(Profile) profile = NULL;

	beside_adopt_records(path);
	profile = directory_fold(path, &fold, error);
	if (profile)
		warn_of_losses(profile);
	if (fold.not_saved)
		g_propagate_error(error, fold.not_saved);
	return profile && !fold.not_saved;
}
