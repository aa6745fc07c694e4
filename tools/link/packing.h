/* SPDX-License-Identifier: MIT */
/* Whether a link can pack its relocations, and give a program that starts. */
#pragma once

#include "link/linker.h"

/* If not, the error says why. */
bool packing_is_possible(const struct linker_line *line, const struct linker *linker,
			 const char *version, GError **error);
