/* SPDX-License-Identifier: MIT */
#include "record/drain.h"

#include "log/store.h"
#include "store/directory.h"

#define MIN_FOLD_PAUSE_US G_USEC_PER_SEC
#define FOLD_PAUSE_FACTOR 3

/* A busy thread fills a megabyte of log in a few milliseconds. */
#define MIN_PAUSE_US 4000
#define MAX_PAUSE_US 100000

void drain_until_exit(struct child *child, const char *directory)
{
	struct log_drain *logs = log_drain_new(directory);
	gint64 fold_due_us = g_get_monotonic_time() + MIN_FOLD_PAUSE_US;

	for (gint64 pause_us = MIN_PAUSE_US; !child_wait(child, pause_us);) {
		gint64 start, end;

		pause_us = log_drain_step(logs) ? MIN_PAUSE_US :
						  MIN(pause_us + pause_us / 8, MAX_PAUSE_US);
		start = g_get_monotonic_time();
		if (start < fold_due_us)
			continue;
		directory_drain(directory);
		end = g_get_monotonic_time();
		fold_due_us = end + MAX(MIN_FOLD_PAUSE_US, FOLD_PAUSE_FACTOR * (end - start));
	}
	log_drain_free(logs);
}
