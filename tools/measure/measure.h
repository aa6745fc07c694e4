/* SPDX-License-Identifier: MIT */
/* Measures one build of a program, or compares two. */
#pragma once

#include "base/error.h"
#include "output/report/measurement.h"

/* `baseline` is NULL unless two builds are compared. */
typedef void measurement_writer(GString *out, const struct measurement *measurement,
				const struct measurement *baseline);

struct measure_request {
	char **command;
	const char *baseline; /* the other build's program, or NULL */
	char *prepare; /* a shell command to run before each run, or NULL */
	uint64_t runs; /* of each build, cold and again warm */
	measurement_writer *write;
	const char *output; /* the file that the result is for, or NULL; it must not be measured */
};

/* Writes the result to `out`. Returns the command's exit status, or -1. */
int measure_command(const struct measure_request *request, GString *out, GError **error);
