/* SPDX-License-Identifier: MIT */
/* What `finish` does: write a data directory's results, and say what went wrong. */
#pragma once

#include "elf/search.h"

bool finish_directory(const char *path, struct symbol_sources *sources, GError **error);

/* For the run that waits to exit. It gets one line at most, and only about itself. */
bool finish_exiting(const char *path, const char *id, GError **error);
