/* SPDX-License-Identifier: MIT */
/* Divides a process's memory among its modules and their parts. */
#pragma once

#include <sys/types.h>

#include "output/report/memory.h"

typedef struct breakdown {
	struct memory memory; /* of the largest process so far */
	uint64_t rss_kib; /* of that one */
	uint64_t peak_kib; /* the highest of any, or 0 */
	GStringChunk *paths;
} Breakdown;

/* Takes the process in, if it is the largest. It need not be stopped. */
bool breakdown_sample(struct breakdown *breakdown, pid_t thread, GError **error);
void breakdown_clear(struct breakdown *breakdown);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Breakdown, breakdown_clear)
