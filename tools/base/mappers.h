/* SPDX-License-Identifier: MIT */
/*
 * Whether the processes of a run still have one of its files mapped.
 *
 * A lock that they took usually tells, since it lasts as long as the mapping. On
 * overlayfs, as in most containers, it goes with the descriptor, and a seccomp
 * filter may have kept them from taking one. Then we look at the processes.
 */
#pragma once

#include "base/file.h"

enum mappers {
	MAPPERS_NONE,
	MAPPERS_PERHAPS, /* a process that could be one of them is hidden from us, or its mappings
			    are */
	MAPPERS_SOME,
};

/* A run is its first process, and forks that came after its start. */
struct run_origin {
	uint32_t pid; /* in that process's own namespace; 0 if it could be any */
	uint64_t start_ms; /* since the epoch */
};

bool mappers_keep_locks(int fd);

/* Our own mapping does not count. */
enum mappers mappers_find(int fd, struct run_origin origin);

/* For the raw record or stream that `fd` is, and `name` is called. */
enum mappers mappers_of_raw_file(const struct folder *raw, const char *name, int fd);
