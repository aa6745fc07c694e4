/* SPDX-License-Identifier: MIT */
/* What `merge` does: add up weighted inputs into one profile file. */
#pragma once

#include "elf/search.h"
#include "profile/profile.h"

bool merging_add(struct profile *all, const char *path, uint64_t weight,
		 struct symbol_sources *sources, GError **error);

/* Refuses a profile that would be too large to read again. */
bool merging_write(struct profile *all, const char *output, GError **error);

/* Adds it to a data directory instead, and brings that up to date. */
bool merging_add_to_directory(struct profile *all, const char *path, GError **error);
