/* SPDX-License-Identifier: MIT */
/* The four linkers, and how each is made to follow a plan. */
#pragma once

#include "elf/outline.h"
#include "link/line.h"
#include "link/plan.h"

struct briefing {
	struct linker_line *line; /* to be changed */
	const GArray *moves; /* those that cannot be made get an obstacle */
	const GArray *markers;
	const struct release *release;
	const struct outline *plain;
	const char *verbose; /* what the plain link printed */
	const char *scratch, *order_file;
};

struct linker {
	const char *name; /* as --version gives it */
	bool (*instruct)(const struct briefing *briefing, GError **error);
	const char *plain_option; /* what the plain link must be given for that, or NULL */
	const char *packs_since; /* the first version that can pack relocations, or NULL */
};

/* Asks the line's linker which it is. The caller frees the version. */
const struct linker *linker_identify(const struct linker_line *line, char *const *environment,
				     char **version, GError **error);
