/* SPDX-License-Identifier: MIT */
/* The runtime library: where it is, and how a command is made to load it. */
#pragma once

#include "base/error.h"

#define RUNTIME_NAME "libhotorder.so.0"

/* The one that was built or installed with this program. */
char *preload_find_runtime(GError **error);

/* Adds the runtime to an environment, which may be replaced. */
bool preload_set_environment(char ***environment, const char *program_path, GError **error);
