/* SPDX-License-Identifier: MIT */
/*
 * The files that a run shares with its forks and the tool.
 *
 * Each is sparse, sized once and mapped shared, and its descriptor is closed at
 * once. So recording needs no descriptor, path or privilege later on, and what
 * was recorded outlasts any death. A shared flock lives as long as the last
 * mapping does, which is how the tool tells a live file from a dead one.
 *
 * The caller of all but run_file_back() is inside own_stack_run().
 */
#pragma once

#include "record-format.h"
#include "sys/base.h"

struct run_file {
	int directory;
	uint64_t id;
	size_t size;
	void *start;
};

int run_file_open_directory(bool create);
bool run_file_exists(int directory, uint64_t id, const char *suffix);

/* Whether `hotorder record` is waiting, and will finish the directory. */
bool run_file_has_recorder(int directory);

/* The most of `size` that the resource limits allow. *cause is why there is no more. */
size_t run_file_fit_limits(uint64_t size, enum record_loss *cause);
size_t run_file_fit_address_space(size_t size);

static inline int run_file_errno(enum record_loss cause)
{
	return cause == LOSS_DISK_FULL ? -ENOSPC : cause == LOSS_FILE_SIZE_LIMIT ? -EFBIG : -ENOMEM;
}

/* Maps a file that the tool does not see yet, with its first bytes backed. */
int run_file_begin(struct run_file *file, size_t backed);

/* A file that cannot be published is abandoned. */
int run_file_publish(struct run_file *file, const char *suffix);
void run_file_abandon(struct run_file *file);

/* Leaves an empty file, which tells that the run could not be recorded. */
void run_file_mark_lost(const struct run_file *file);

/* Has the disk promise the space, without which a write could raise SIGBUS. */
bool run_file_back(const void *start, size_t size);
