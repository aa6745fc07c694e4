/* SPDX-License-Identifier: MIT */
/* Which modules may look for the executable in /proc/PID/maps, and be misled by an image. */
#pragma once

#include "process/process-info.h"

/* The answers so far. */
GHashTable *maps_readers_new(void);

/* A file that cannot be read counts as one. */
bool maps_readers_have(GHashTable *known, const struct code_mapping *mapping, pid_t process);
