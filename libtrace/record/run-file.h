/* SPDX-License-Identifier: MIT */
/*
 * The files that a run shares with its forks and the tool.
 *
 * Each is sparse, sized once and mapped shared, and its descriptor is closed at
 * once. So recording needs no descriptor, path or privilege later on, and what
 * was recorded outlasts any death. A shared flock lives as long as the last
 * mapping does, which is how the tool tells a live file from a dead one.
 *
 * Under a doubted seccomp filter, a file is made with open and write alone.
 *
 * The caller of all but the last two is inside own_stack_run().
 */
#pragma once

#include "record-format.h"
#include "sys/base.h"

struct run_file {
	int directory; /* or AT_FDCWD, for one that lies beside a missing data directory */
	int fd;
	uint64_t id;
	const char *suffix;
};

int run_file_open_directory(bool create);

/* Calls create() with the directory for a new file, which it makes if it may. */
int run_file_in_directory(int (*create)(int directory, size_t size), size_t size);
bool run_file_exists(int directory, uint64_t id, const char *suffix);

/* Whether `hotorder record` is waiting, and will finish the directory. */
bool run_file_has_recorder(int directory);

/* The most of `size` that the resource limits allow. *cause is why there is no more. */
size_t run_file_fit_limits(uint64_t size, enum record_loss *cause);

static inline int run_file_errno(enum record_loss cause)
{
	return cause == LOSS_DISK_FULL ? -ENOSPC : cause == LOSS_FILE_SIZE_LIMIT ? -EFBIG : -ENOMEM;
}

/* Opens a file that the tool does not see yet, with its first bytes backed. */
int run_file_begin(struct run_file *file, size_t size, size_t backed);

/* Closes it, and gives it to the tool unless `err` is set. Returns the error, if any. */
int run_file_end(struct run_file *file, int err);

/* Leaves an empty file, which tells that the run could not be recorded, or not to its end. */
bool run_file_mark_lost(uint64_t id);

/* Has the disk promise the space, without which a write could raise SIGBUS. */
bool run_file_back(const void *start, size_t size);
