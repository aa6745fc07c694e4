/* SPDX-License-Identifier: MIT */
/* Times plain runs of a command, with its code in the page cache or not. */
#pragma once

#include "measure/page-count.h"

struct timed_run {
	double ms;
	uint64_t peak_kib;
	int status; /* as a shell would report it; 128+N also if we were asked to stop */
};

/* Its output is discarded. */
bool timing_run(char *const arguments[], struct timed_run *run, GError **error);

/* Drops a module from the page cache. Returns false if much of it stays, as on tmpfs. */
bool timing_evict(const struct counted_module *module);
