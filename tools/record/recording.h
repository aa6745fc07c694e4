/* SPDX-License-Identifier: MIT */
/* What `record` is asked for, whichever recorder serves it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct recording {
	char **command; /* empty if a running process is recorded */
	const char *directory;
	const char *strategy; /* or NULL */
	uint64_t interval_ms;
	bool append, quiet;
};
