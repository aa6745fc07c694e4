/* SPDX-License-Identifier: MIT */
/* Makes a data directory ready for `record`, in a way that can be undone if the command cannot
 * start. */
#pragma once

#include "base/file.h"

struct preparation {
	char *path; /* absolute */
	char *previous; /* where the earlier data went, or NULL */
	char *expired; /* the data before that, until it is certain that it can go */
	bool created;
	int recorder_lock; /* tells exiting processes that we will finish for them */
	int presence; /* tells another `record` that the directory is in use */
};

bool prepare_directory(struct preparation *preparation, const char *path, bool append,
		       GError **error);
void prepare_confirm(struct preparation *preparation);
void prepare_undo(struct preparation *preparation);

/* From here on, exiting processes finish for themselves. */
void prepare_release(struct preparation *preparation);
void prepare_clear(struct preparation *preparation);
