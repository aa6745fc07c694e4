/* SPDX-License-Identifier: MIT */
/* What `log` does: print the chosen calls of the chosen threads to standard output. */
#pragma once

#include "log/filter.h"

struct log_request {
	const struct log_format *format;
	struct log_selection selection;
	GArray *runs, *threads; /* of uint64_t; empty for all */
	bool has_timestamps;
};

/* NULL gives the default. */
const struct log_format *log_format_find(const char *name, GError **error);

/* The inputs, up to a NULL, are up to date. */
bool log_print(const struct log_request *request, const char *const *inputs, GError **error);
