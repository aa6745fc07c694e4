/* SPDX-License-Identifier: MIT */
/* What `report` does: choose and sort the rows, and print them to standard output. */
#pragma once

#include "profile/profile.h"

struct report_request {
	const struct report_format *format;
	const struct sort_key *sort;
	char **modules, **names; /* globs, or NULL */
	uint64_t limit; /* 0 for all rows */
	gboolean callers, callees;
};

/* Looks up the two names, which may be NULL, and sets the default limit. */
bool report_request_check(struct report_request *request, const char *format, const char *sort,
			  GError **error);

/* The profile is that of the inputs, and gains the edges that only their logs know. */
bool report_print(const struct report_request *request, struct profile *profile,
		  const char *const *inputs, GError **error);
