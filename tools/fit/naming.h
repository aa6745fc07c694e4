/* SPDX-License-Identifier: MIT */
/* Giving names to the functions of a module that was recorded stripped. */
#pragma once

#include "elf/search.h"
#include "profile/profile.h"

/* Replaces the profile if `binary` or the sources have any of those names. Either may be NULL. */
void profile_name_stripped(struct profile **profile, const char *binary,
			   struct symbol_sources *sources);
