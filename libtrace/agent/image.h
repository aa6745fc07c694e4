/* SPDX-License-Identifier: MIT */
/* The files that a large program's processes share: its patched code, and its stubs. */
#pragma once

#include "agent/system.h"
#include "board-format.h"

/* These return false if there is no such file, or it cannot be mapped. */
bool image_map_stubs(const struct board_question *answer, uintptr_t address);
bool image_map_code(const struct board_question *answer);

bool image_is_mapped(void);

/* Has /proc name the executable's own file again. Returns false if it cannot do so unnoticed. */
bool image_leave(void);
