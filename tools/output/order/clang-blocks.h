/* SPDX-License-Identifier: MIT */
/* The list for clang's -fbasic-block-sections=list=FILE. */
#pragma once

#include "profile/profile.h"

/* A function of the profile, and those of its blocks that stay in it. */
struct split {
	const struct function *function;
	const struct block_set *set;
};

void output_clang_blocks(GString *out, const GArray *splits);
