/* SPDX-License-Identifier: MIT */
/* Putting an order into the script that GNU ld links with, be that its own or the user's. */
#pragma once

#include "link/line.h"

/* Whether the command has a script that may place code by the names of its sections. */
bool script_may_place_code(const struct linker_line *line);

bool script_may_name_output(const struct linker_line *line);

struct script_edit {
	const char *verbose; /* what ld printed with --verbose */
	const char *patterns, *large_patterns; /* one to a line, for .text and for .ltext */
	bool may_gather_large_code; /* in an output section of ours */
	bool may_move_fini;
	const char *path; /* for the new script */
};

/* Has the line use the new script. */
bool script_insert_order(struct linker_line *line, const struct script_edit *edit, GError **error);
