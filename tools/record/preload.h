/* SPDX-License-Identifier: MIT */
/* The runtime library: where it is, and how a command is made to load it. */
#pragma once

#include "base/error.h"

#define RUNTIME_NAME "libhotorder.so.0"

/* The one that was built or installed with this program. */
char *preload_find_runtime(GError **error);

/* A part of the installation, by its path from the runtime's directory. NULL if it is not there. */
char *preload_find_part(const char *runtime, const char *relative_path);

#define PART_RUNTIME_32 "hotorder/i386"
#define PART_AGENT "hotorder/agent"

/* Has CoreCLR load our profiler module. */
bool preload_set_dotnet(char ***environment, GError **error);

/* Adds the runtime to an environment, which may be replaced. */
bool preload_set_environment(char ***environment, GError **error);

/* The same for the agent, which puts jumps into each process. */
bool preload_set_agent(char ***environment, GError **error);
