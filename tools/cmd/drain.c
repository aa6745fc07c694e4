/* SPDX-License-Identifier: MIT */
#include "cmd/drain.h"

#include "profile/directory.h"

#define MIN_PAUSE_US G_USEC_PER_SEC
#define PAUSE_FACTOR 3

void drain_until_exit(struct child *child, const char *directory)
{
	for (gint64 pause_us = MIN_PAUSE_US; !child_wait(child, pause_us);) {
		gint64 start = g_get_monotonic_time();

		directory_drain(directory);
		pause_us = MAX(MIN_PAUSE_US, PAUSE_FACTOR * (g_get_monotonic_time() - start));
	}
}
