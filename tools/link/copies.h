/* SPDX-License-Identifier: MIT */
/*
 * Where a linker cannot be told a section by its name, the section gets another,
 * in a temporary copy of its object or archive. The copy takes the original's
 * place in the command, so symbols resolve as they did.
 */
#pragma once

#include "elf/object.h"
#include "link/line.h"
#include "link/plan.h"

/*
 * new_names has an entry for each move; NULL leaves its name alone. One that
 * cannot be given becomes NULL, and its move gets an obstacle.
 */
bool copies_rename(struct linker_line *line, const GArray *moves, GPtrArray *new_names,
		   enum rename_target target, const char *scratch, GError **error);

/* Makes what the linker has said name the originals again. */
void copies_hide(GString *text, const char *scratch);
