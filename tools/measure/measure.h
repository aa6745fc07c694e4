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
	off_t input_start; /* where each run begins to read standard input, if that is a file */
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

/* For one run of one build. */
struct measure_request measure_request_new(void);

struct measured_build *measure_command(const struct measure_request *request, char **command,
				       GError **error);

/* Says nothing if its status was 0. */
void measured_build_say_failure(const struct measured_build *build);

void measured_build_free(struct measured_build *build);
typedef struct measured_build MeasuredBuild;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MeasuredBuild, measured_build_free)
