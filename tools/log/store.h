/* SPDX-License-Identifier: MIT */
/* Storing a data directory's raw streams in its logs. */
#pragma once

#include "base/file.h"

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
