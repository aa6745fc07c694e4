/* SPDX-License-Identifier: MIT */
/* The entries of .eh_frame. Linkers leave them in the order of the inputs, wherever code goes. */
#pragma once

#include "elf/file.h"

struct frame_entry {
	uint64_t address; /* of its function */
	uint64_t family; /* some linkers keep the order only among the entries of one CIE */
};

/* In the file's order. Empty if it has none. */
GArray *frames_read(const struct elf_file *file);
