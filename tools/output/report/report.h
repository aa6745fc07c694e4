/* SPDX-License-Identifier: MIT */
/* Lists of functions with their counts. */
#pragma once

#include <stdio.h>

#include "output/graph.h"

struct report_row {
	const struct function *function; /* first, so that rows sort like functions */
	char *name; /* demangled */
	uint64_t total_ns, self_ns; /* ABSENT unless a timed log has it */
};

struct report {
	const struct profile *profile;
	GArray *rows;
	bool is_timed; /* then a table or CSV has columns for the times */
};

/* Which edges a table or CSV has under each function. JSON always has both kinds. */
struct report_edges {
	const struct graph *graph;
	bool shown[DIRECTIONS];
};

/* Every counted function, in the profile's order. */
GArray *report_rows(const struct profile *profile);

void output_table(FILE *stream, const struct report *report, const struct report_edges *edges);
void output_csv(FILE *stream, const struct report *report, const struct report_edges *edges);
void output_json(FILE *stream, const struct report *report, const struct report_edges *edges);
void output_call_counts(GString *out, const struct report *report);
