/* SPDX-License-Identifier: MIT */
/* The logs of a data directory: their files, and storing the raw streams in them. */
#pragma once

#include "base/file.h"

/* A log's stem is its run's start and ID, so the stems sort by time. */
char *log_file_name(uint64_t start_ms, uint64_t id, const char *suffix);
char *log_stream_name(const char *stem);

/* The stem of one of a log's files, or NULL for any other name. */
char *log_stem_of(const char *name);

struct folder *logs_folder_make(const struct folder *top, GError **error);

/* The stems, oldest first. */
GPtrArray *logs_list(const struct folder *top);

bool log_check_version(const char found[16], const char *magic, uint32_t version, const char *path,
		       GError **error);

/*
 * Stores what it can of the raw streams among `names`; the rest stays readable
 * where it is. With an exiting run, other live ones are left alone.
 */
void logs_store(const struct folder *top, const struct folder *raw, const GPtrArray *names,
		const char *exiting_run);

/* Keeps a directory's raw streams short while `record` waits. */
struct log_drain;

struct log_drain *log_drain_new(const char *path);

/* Returns whether there was any work. */
bool log_drain_step(struct log_drain *drain);
void log_drain_free(struct log_drain *drain);
