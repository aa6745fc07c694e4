/* SPDX-License-Identifier: MIT */
/* A recording of an instrumented build, with the runtime preloaded. */
#pragma once

#include "base/error.h"
#include "record/recording.h"

/* The options that the runtime acts on. The environment stands in for a text that is NULL. */
struct runtime_options {
	char *log, *plugin;
	gboolean paused, dotnet;
};

/* The name of one that was given, or NULL. */
const char *runtime_option_given(const struct runtime_options *options);

/* Returns the exit status. */
int record_instrumented(const struct recording *recording, const struct runtime_options *options,
			GError **error);
