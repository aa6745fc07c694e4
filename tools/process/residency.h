/* SPDX-License-Identifier: MIT */
/* What a process has in memory. Reading that does not stop it. */
#pragma once

#include "process/process-info.h"

struct region {
	struct code_mapping mapping; /* its path is NULL if it has no file */
	bool is_code, is_stack;
	uint64_t rss_kib, pss_kib, written_kib;
};

/* Of struct region, by address. It is empty if the process has ended. */
GArray *residency_regions(pid_t thread, GStringChunk *paths, GError **error);

int residency_open(pid_t thread);

/* A bitset of the pages from `address` on that are mapped, or NULL. */
uint64_t *residency_pages(int opened, uint64_t address, uint64_t pages);
