/* SPDX-License-Identifier: MIT */
/* How many bytes of each kind a linked file has the loader map. */
#pragma once

#include "elf/file.h"

struct image_sizes {
	uint64_t code, read_only, relocations;
	uint64_t writable; /* with the variables that start as zero */
};

struct image_sizes image_sizes_read(const struct elf_file *file);
