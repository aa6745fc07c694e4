/* SPDX-License-Identifier: MIT */
/* The list for clang's -fbasic-block-sections=list=FILE. */
#pragma once

#include "fit/splitting.h"

void output_clang_blocks(GString *out, const GArray *splits);
