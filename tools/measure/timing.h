/* SPDX-License-Identifier: MIT */
/* Times plain runs of a command, with its code in the page cache or not. */
#pragma once

#include "measure/page-count.h"

struct invocation {
	char **arguments, **environment;
};

struct timed_run {
	double ms;
	int status; /* as a shell would report it; 128+N also if we were asked to stop */
};

/* Its output is discarded. */
bool timing_run(const struct invocation *invocation, struct timed_run *run, GError **error);

/* Drops a module from the page cache. Returns false if much of it stays, as on tmpfs. */
bool timing_evict(const struct counted_module *module);

/* How much of its file is in the page cache, or ABSENT. */
uint64_t timing_cached_kib(const struct counted_module *module);
