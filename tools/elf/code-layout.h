/* SPDX-License-Identifier: MIT */
/* Where an ELF file has its code. */
#pragma once

#include "base/error.h"

/* From its first executable section to its last. */
struct code_layout {
	uint64_t address, offset, size; /* at link time, and in the file */
};

bool code_layout_read(const char *path, struct code_layout *layout);
