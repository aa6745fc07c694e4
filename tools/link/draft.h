/* SPDX-License-Identifier: MIT */
/* Where the linker writes until its output is checked, so that make never meets an unfinished one.
 */
#pragma once

#include "link/line.h"

struct draft {
	const char *output;
	char *directory, *path;
	char *infix; /* what the path has more than the output's */
};

bool draft_create(struct draft *draft, const struct linker_line *line, GError **error);

/* Removes it, unless it is published. */
void draft_clear(struct draft *draft);

/* Whether a link to the output's own path would give anything else than a renamed draft. */
bool draft_path_matters(const struct draft *draft, const struct linker_line *line);

bool draft_publish(const struct draft *draft, GError **error);

/* Makes what the linker has said name the output. */
void draft_hide(const struct draft *draft, GString *text);
