/* SPDX-License-Identifier: MIT */
#include "base/progress.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#define QUIET_US 400000
#define REDRAW_US 100000
#define CLEAR_LINE "\r\033[K"

static struct progress {
	const char *label;
	uint64_t total, done;
	gint64 due_us;
	bool is_shown;
} progress;

void progress_begin(const char *label, uint64_t total)
{
	const char *no_colour = g_getenv("NO_COLOR");

	progress_end();
	if (total && tcgetpgrp(STDERR_FILENO) == getpgrp() && !(no_colour && *no_colour) &&
	    g_strcmp0(g_getenv("TERM"), "dumb") != 0)
		progress = (struct progress){ label, total, 0, g_get_monotonic_time() + QUIET_US,
					      false };
}

void progress_advance(uint64_t amount)
{
	if (!progress.label)
		return;
	progress.done = MIN(progress.done + amount, progress.total);
	if (g_get_monotonic_time() < progress.due_us)
		return;
	fprintf(stderr, CLEAR_LINE "hotorder: %s: %d%%", progress.label,
		(int)(100.0 * (double)progress.done / (double)progress.total));
	progress.due_us = g_get_monotonic_time() + REDRAW_US;
	progress.is_shown = true;
}

void progress_end(void)
{
	if (progress.is_shown)
		fputs(CLEAR_LINE, stderr);
	progress = (struct progress){ 0 };
}
