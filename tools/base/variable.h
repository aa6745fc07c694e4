/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* An empty environment variable counts as not set. */
static inline const char *variable_or(const char *name, const char *otherwise)
{
	const char *value = g_getenv(name);

	return value && *value ? value : otherwise;
}
