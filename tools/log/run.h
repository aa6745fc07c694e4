/* SPDX-License-Identifier: MIT */
/* One run's log, open for reading: what is stored, and a copy of what is still raw. */
#pragma once

#include "log/death.h"
#include "log/format.h"
#include "log/names.h"

struct placed_block {
	struct log_block head;
	int fd;
	off_t offset; /* of its parts */
};

struct log_thread {
	uint32_t number; /* from 1, in its run */
	uint32_t pid, tid; /* 0 if a sandbox hid them */
	uint64_t calls, lost;
	enum { THREAD_ENDED, THREAD_CUT_OFF, THREAD_RUNNING } end;
	guint first_block, block_count;
	const char *name; /* the last that it was given, or NULL */
};

struct function_count {
	uint64_t calls;
	uint64_t pass; /* it is stale unless this is the current one */
};

struct log_run {
	guint number; /* from 1, among those that are read together */
	char *path;
	struct log_header header;
	struct log_names names;
	GArray *threads, *blocks;
	GHashTable *thread_names; /* by number */
	struct log_death death; /* its signal is 0 if none is known */
	uint64_t tick_length, unlogged;
	GError *damage; /* the first; all else is readable */
	int stored_fd, copy_fd;
	/* Calls so far in a replay, by function. A new pass spares each thread from clearing them.
	 */
	struct function_count *counts;
	uint64_t pass;
};

/* The stem is one of logs_list(). */
struct log_run *log_run_open(const struct folder *top, const char *stem, guint number);
void log_run_free(struct log_run *run);
typedef struct log_run LogRun;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogRun, log_run_free)

static inline const struct log_thread *log_thread_at(const struct log_run *run, guint index)
{
	return &g_array_index(run->threads, struct log_thread, index);
}

/* Notes the damage if it fails. */
bool log_read_part(struct log_run *run, const struct placed_block *block, enum block_part part,
		   GString *out);
void log_run_set_damaged(struct log_run *run, const struct placed_block *block);
