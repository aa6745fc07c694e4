/* SPDX-License-Identifier: MIT */
/* Divides a process's memory among its modules and their parts. */
#pragma once

#include <sys/types.h>

#include "output/report/memory.h"

typedef struct breakdown {
	struct memory memory; /* of the largest process so far */
	uint64_t rss_kib; /* of that one */
	uint64_t peak_kib; /* the highest of any, or 0 */
	GHashTable *programs; /* the largest of each executable, by its path in `paths` */
	GStringChunk *paths;
} Breakdown;

/* Takes the process in, if it is the largest. It need not be stopped. */
bool breakdown_sample(struct breakdown *breakdown, pid_t thread, GError **error);

/* The same for its executable alone, since the process is yet to end. */
void breakdown_sample_before_exec(struct breakdown *breakdown, pid_t thread);

/* Counting leaves only the pages that ran resident. This gives a module its usual code. */
void breakdown_restore_code(struct breakdown *breakdown, const char *path, uint64_t rss_kib);

/* The largest that had the module, or else the largest of all. */
const struct memory *breakdown_process_with(const struct breakdown *breakdown, const char *path);

void breakdown_clear(struct breakdown *breakdown);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Breakdown, breakdown_clear)
