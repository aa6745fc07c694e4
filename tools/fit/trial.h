/* SPDX-License-Identifier: MIT */
/* A real run of an ordered binary, held against what its profile predicts. */
#pragma once

#include "fit/fitting.h"

/* A function that ran, though training never saw it. */
struct trial_stray {
	const char *symbol;
	uint64_t bytes;
	double windows; /* its share of a window that no trained code is in, or 0 */
};

struct trial {
	struct footprint run; /* of the process that needed the most windows */
	struct footprint predicted; /* for the profile's largest run */
	GArray *strays; /* the costliest first */
	double budget; /* percent */
	int status; /* of the command */
	char *merge_command; /* NULL if the recording is not kept */
};

typedef struct trial Trial;

/* Takes the recording. The trial's symbols are those of the fitting's release. */
bool trial_compare(struct trial *trial, const struct fitting *trained, struct profile *recording,
		   GError **error);
void trial_clear(struct trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

/* By how many percent the run's windows pass those predicted. */
double trial_excess(const struct trial *trial);
