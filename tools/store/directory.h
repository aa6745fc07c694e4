/* SPDX-License-Identifier: MIT */
/* The data directory: folding its raw records into its profile. */
#pragma once

#include "base/file.h"
#include "elf/search.h"
#include "profile/profile.h"
#include "store/files.h"

struct fold {
	struct symbol_sources *sources;
	/* The run that is waiting for us to exit, if any. Other live runs are then left as they
	 * are. */
	const char *exiting_run;
	bool always_write; /* even if there is nothing new */

	/* These are set on the way, and are the caller's to free. */
	char *exiting_run_problem;
	GError *not_saved; /* the profile is right, but the directory is not up to date */
};

/* Returns all that the directory holds, having brought its results up to date. */
struct profile *directory_fold(const char *path, struct fold *fold, GError **error);

/* Leaves runs that have ended for the next reader to fold in. */
bool directory_add(const char *path, struct profile *runs, GError **error);

/* Frees the space of the runs that have ended, and writes no results. */
void directory_drain(const char *path);
