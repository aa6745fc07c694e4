/* SPDX-License-Identifier: MIT */
/* A recording of a release as it is, from preparing the data directory to the summary. */
#pragma once

#include "record/recording.h"
#include "record/release/recorder.h"

struct unmodified_settings {
	struct watch_request
		request; /* if the process is running, any of its threads may name it */
	const char *duration; /* as the user wrote it, or NULL */
	bool uses_traps;
	bool is_trial; /* the recording is to be checked against a profile, and needs no summary */
};

/* Returns the exit status. */
int record_unmodified(const struct recording *recording, const struct unmodified_settings *settings,
		      GError **error);
