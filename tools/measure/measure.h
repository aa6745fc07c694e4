/* SPDX-License-Identifier: MIT */
/* Measures one build of a program, or compares two. */
#pragma once

#include "measure/breakdown.h"
#include "measure/timing.h"
#include "output/report/measurement.h"

struct measure_request {
	char *baseline; /* the other build's program or library, or NULL */
	char *prepare; /* a shell command to run before each run, or NULL */
	uint64_t runs; /* of each build: cold, warm, and for memory */
	char *output; /* the file that the result is for, or NULL; it must not be measured */
};

struct measured_build {
	struct measurement measurement;
	int status;

	struct invocation invocation;
	struct page_count count; /* its modules are the measurement's, in the same order */
	struct breakdown breakdown;
	struct measured_build *baseline;
};

struct measured_build *measure_command(const struct measure_request *request, char **command,
				       GError **error);
void measured_build_free(struct measured_build *build);
typedef struct measured_build MeasuredBuild;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MeasuredBuild, measured_build_free)
