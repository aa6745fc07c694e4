/* SPDX-License-Identifier: MIT */
/*
 * The start of a file that other processes write, mapped so that we outlive its loss.
 *
 * The kernel raises SIGBUS for a page that has been cut off, or that a full disk cannot
 * store. The whole mapping then turns into private zeros, so that the file is left as
 * if we had been killed there. Ask shared_map_check() before acting on what was read.
 */
#pragma once

#include <signal.h>

#include "base/error.h"

/* Fill in the first three, and do not move it while it is mapped. */
struct shared_map {
	int fd;
	const char *path;
	bool writable;
	void *start;
	size_t size;
	volatile sig_atomic_t is_lost;
	struct shared_map *next;
};

/* Maps this much of the file. `start` may change. */
bool shared_map_resize(struct shared_map *map, size_t size, GError **error);
bool shared_map_check(const struct shared_map *map, GError **error);
void shared_map_clear(struct shared_map *map);
typedef struct shared_map SharedMap;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SharedMap, shared_map_clear)

/* Reads each word at one stroke, the last first. All is aligned to 8. */
void shared_copy(void *to, const void *from, size_t size);
