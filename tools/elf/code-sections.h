/* SPDX-License-Identifier: MIT */
/* The output sections of a linked file that hold code. */
#pragma once

#include "base/extent.h"
#include "elf/file.h"

struct code_section {
	uint64_t start, end;
	const char *name;
};

struct code_sections {
	GArray *all; /* by address, but for the fixed code */
	GArray *fixed_code; /* the extents of the PLT, .init and .fini */
	uint64_t text_start, fini_address;
	bool is_from_gold; /* which cannot put .fini first */
};

void code_sections_read(struct code_sections *sections, const struct elf_file *file);
void code_sections_clear(struct code_sections *sections);

/* NULL if there is none. */
const struct code_section *code_section_at(const struct code_sections *sections, uint64_t address);
