/* SPDX-License-Identifier: MIT */
/* The files of a data directory's logs: their names, their folder and their version. */
#pragma once

#include "base/file.h"

/* A log's stem is its run's start and ID, so the stems sort by time. */
char *log_file_name(uint64_t start_ms, uint64_t id, const char *suffix);
char *log_stream_name(const char *stem);

/* A run can rewrite the ID in its raw files, and so claim another's log, but not their names. */
uint64_t log_run_id(const char *raw_path, uint64_t claimed);

/* The stem of one of a log's files, or NULL for any other name. */
char *log_stem_of(const char *name);

struct folder *logs_folder_make(const struct folder *top, GError **error);

/* The stems, oldest first. */
GPtrArray *logs_list(const struct folder *top);

bool log_check_version(const char found[16], const char *magic, uint32_t version, const char *path,
		       GError **error);
