/* SPDX-License-Identifier: MIT */
/* The list for clang's -fbasic-block-sections=list=FILE. */
#pragma once

#include "fit/splitting.h"

void output_clang_blocks(GString *out, const GArray *splits);

/* Whether the file begins as such a list does. */
bool clang_blocks_is_list(const char *path);
