/* SPDX-License-Identifier: MIT */
/* One run's files in a data directory: its raw record, and the snapshot that is kept of it. */
#pragma once

#include "profile/profile.h"
#include "store/names.h"
#include "store/raw.h"

struct snapshot_context {
	const struct folder *top, *raw;
	struct name_store *names;
	/* The choice of the latest run so far that made one. */
	char strategy[sizeof(((struct record_header *)0)->strategy)];
	uint64_t strategy_start_ms;
};

struct run_state {
	struct profile *profile; /* the caller's; NULL if nothing is known yet */
	bool is_final; /* the run has ended, and its record has no more to tell */
	const char *problem; /* the profile's; why some calls have no name, or NULL */
};

/*
 * Brings a run's snapshot up to date, unless the run is final. In a hurry, a
 * live run and names that were missing before are left as they are.
 */
struct run_state snapshot_run(struct snapshot_context *context, const char *id, bool hurry);

/* The ID of the run that a file belongs to, or NULL. */
char *snapshot_run_id(const char *name);

/* Whether the run has ended with no snapshot taken. */
bool snapshot_is_due(const struct folder *raw, const char *id);
bool snapshot_remove_run(const struct folder *raw, const char *id);
