/* SPDX-License-Identifier: MIT */
/* Plays back only the calls that the user asked for. */
#pragma once

#include "log/replay.h"

/* A field that is zero lets everything through. */
struct log_selection {
	char **functions, **modules; /* globs */
	char **under; /* globs: these functions, and all that they call */
	uint64_t depth; /* how many levels */
	uint64_t least_ns;
	bool has_tail;
	uint64_t tail; /* only the last so many of the calls that pass */
};

struct log_filter;

struct log_filter *log_filter_new(struct log_run *run, const struct log_selection *selection);
void log_filter_free(struct log_filter *filter);

/* As log_replay(). Calls keep their true depths. Returns whether any passed, --tail aside. */
bool log_filter_replay(struct log_filter *filter, const struct log_thread *thread,
		       struct log_sink *sink);

/* The same in steps, as replay_new(). A filter serves one replay at a time. */
struct replay *log_filter_start(struct log_filter *filter, const struct log_thread *thread,
				struct log_sink *sink);
bool log_filter_has_passed_any(const struct log_filter *filter);
