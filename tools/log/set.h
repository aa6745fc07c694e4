/* SPDX-License-Identifier: MIT */
/* All the logs of some data directories. One run is open at a time. */
#pragma once

#include "log/replay.h"

struct log_set {
	GArray *directories;
	uint64_t calls;
	guint runs, timed_runs, threads;
	uint64_t origin_ns; /* of the earliest timed run */
};

typedef struct log_set LogSet;

/* The directories are up to date. Other paths, and directories with no log, add nothing. */
void log_set_init(struct log_set *set, const char *const *paths);
void log_set_clear(struct log_set *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LogSet, log_set_clear)

/* Fails, saying what to record, if there is no log. `what` needs one. */
bool log_set_require(const struct log_set *set, const char *what, GError **error);

static inline bool log_set_is_timed(const struct log_set *set)
{
	return set->runs && set->timed_runs == set->runs;
}

/* Warns if only some of the runs have times. */
void log_set_warn_of_untimed(const struct log_set *set, const char *consequence);

/* Warns if the profile has more calls than the logs. */
void log_set_warn_of_unlogged(const struct log_set *set, const struct profile *profile);

/* A thread that was in a hook when its process ended may have counted one call more. */
static inline bool log_set_covers(const struct log_set *set, uint64_t logged, uint64_t counted)
{
	return logged + set->threads >= counted;
}

/* Visits runs until one returns false. Damage is passed over, and is the error at the end. */
bool log_set_visit(const struct log_set *set, bool (*visit)(struct log_run *run, void *context),
		   void *context, GError **error);
