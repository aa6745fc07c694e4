/* SPDX-License-Identifier: MIT */
/* A recording with traps, from preparing the data directory to the summary. */
#pragma once

#include "record/recording.h"
#include "record/traps/trapper.h"

struct trap_settings {
	struct trap_request request; /* if the process is running, any of its threads may name it */
	const struct recording *recording;
	const char *duration; /* as the user wrote it, or NULL */
};

/* Returns the exit status. */
int trap_session_run(const struct trap_settings *settings, GError **error);
