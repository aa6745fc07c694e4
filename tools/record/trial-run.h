/* SPDX-License-Identifier: MIT */
/* Recording an ordered binary, for `verify` to hold against its profile. */
#pragma once

#include "fit/trial.h"
#include "record/unmodified.h"
#include "store/input.h"

struct trial_request {
	char **command; /* empty if a running process is recorded */
	struct unmodified_settings settings; /* but for what to record */
	const char *output; /* where to keep the recording, or NULL */
	const struct input_options *input;
	bool reserves_output; /* for JSON: the command writes to standard error instead */
};

/* Fills in all of the trial but its budget. */
bool trial_run(struct trial *trial, const struct fitting *fitting,
	       const struct trial_request *request, GError **error);
