/* SPDX-License-Identifier: MIT */
/* What `measure` found, as a table or as JSON. */
#pragma once

#include "output/report/memory.h"

/* A figure that is not known is ABSENT. */
struct measured_module {
	const char *path;
	char *name; /* its SONAME, or its file's */
	uint64_t pages, windows, total_pages, rss_kib;
};

struct measurement {
	char **command;
	const char *program; /* the one that tells this build from the other */
	GArray *modules; /* the main executable first */
	const struct memory *memory;
	GArray *peak_kib, *cold_ms, *warm_ms; /* of doubles, one for each run */
	const struct measurement *baseline; /* NULL unless two builds are compared */
};

/* Of the executable, and the libraries that each build has its own of. NaN where unknown. */
struct measured_need {
	double pages, windows, rss_kib, peak_kib;
};

/* `other` is the build that it is compared with, or NULL. */
struct measured_need measurement_need(const struct measurement *measurement,
				      const struct measurement *other);

void output_measurement_table(GString *out, const struct measurement *measurement);
json_object *measurement_json(const struct measurement *measurement);
void measurement_put_number(json_object *object, const char *key, double value);
