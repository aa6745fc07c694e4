/* SPDX-License-Identifier: MIT */
/* The formats of `hotorder export`. Each streams to a FILE, whose errors the caller checks. */
#pragma once

#include <stdio.h>

#include "log/costs.h"

struct export_job {
	const struct profile *profile; /* of all the inputs */
	const char *const *inputs; /* their paths, up to a NULL; at least one */
	char *const *symbols; /* as the user gave them, or NULL */
	const struct log_set *logs;
	const struct log_costs *costs; /* for callgrind; NULL unless every call is in a log */
	uint64_t most_nodes, most_edges; /* for dot; 0 is no limit */
	const struct relinking *relinking; /* for html; NULL without a binary */
};

bool output_callgrind(FILE *stream, const struct export_job *job, GError **error);
bool output_chrome(FILE *stream, const struct export_job *job, GError **error);
bool output_folded(FILE *stream, const struct export_job *job, GError **error);
bool output_dot(FILE *stream, const struct export_job *job, GError **error);
bool output_html(FILE *stream, const struct export_job *job, GError **error);

/* The printable name of the program: "prog", or "prog and 2 more". */
char *export_title(const struct profile *profile);

/* The demangled name. A long one has "..." for its template arguments and parameters. */
char *export_brief_name(const char *symbol);
