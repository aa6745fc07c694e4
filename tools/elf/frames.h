/* SPDX-License-Identifier: MIT */
/* The entries of unwind tables. Linkers leave them in the order of the inputs, wherever code goes.
 */
#pragma once

#include "elf/file.h"

struct frame_entry {
	uint64_t address, size; /* of its function */
	uint64_t family; /* some linkers keep the order only among the entries of one CIE */
	uint64_t handlers; /* where its table of exception handlers is, or 0 */
	bool starts_plainly; /* with just a return address on the stack */
	bool is_signal_frame; /* unwinders know that code by its bytes */
};

/* Those of .eh_frame, in the file's order. Empty if it has none. */
GArray *frames_read(const struct elf_file *file);

/* Adds those of .debug_frame, which code has if it was built without the other. */
void frames_add_debugging(GArray *entries, const struct elf_file *file);

/* Adds, as uint64_t, the addresses at which exceptions enter the entries' functions. */
void frames_find_landing_pads(const GArray *entries, const struct elf_file *file, GArray *pads);
