/* SPDX-License-Identifier: MIT */
/* What counts as the system's library, for the runtime, the agent and the tool alike. */
#pragma once

#include <stdbool.h>

/* The path after the prefix, or all of it. The runtime and the agent may not call libc yet. */
static inline const char *system_path_skip(const char *path, const char *prefix)
{
	const char *rest = path;

	while (*prefix && *rest == *prefix) {
		rest++;
		prefix++;
	}
	return *prefix ? path : rest;
}

/* Below /lib, /lib32 or /lib64, or the same in /usr. clang goes there by way of /usr/bin. */
static inline bool system_path_is_library(const char *path)
{
	const char *top = system_path_skip(system_path_skip(path, "/usr"), "/bin/..");

	return system_path_skip(top, "/lib/") != top || system_path_skip(top, "/lib32/") != top ||
	       system_path_skip(top, "/lib64/") != top;
}
