/* SPDX-License-Identifier: MIT */
/* What `measure` found, as a table or as JSON. */
#pragma once

#include "profile/profile.h"

/* A figure that is not known is ABSENT. */
struct measured_module {
	const char *path;
	uint64_t pages, windows, total_pages, rss_kib;
};

struct measurement {
	const char *command;
	GArray *modules; /* the main executable first */
	GArray *peak_kib, *cold_ms, *warm_ms; /* of doubles, one for each timed run */
};

/* baseline is NULL unless two builds are compared. */
void output_measurement_table(GString *out, const struct measurement *measurement,
			      const struct measurement *baseline);
void output_measurement_json(GString *out, const struct measurement *measurement,
			     const struct measurement *baseline);
