/* SPDX-License-Identifier: MIT */
/* The relocations that the loader reads at each start. */
#pragma once

#include "elf/file.h"

#define PACKING_KEYWORD "pack-relative-relocs"
#define PACKING_OPTION "-Wl,-z," PACKING_KEYWORD
#define WORTHWHILE_KIB 256 /* a smaller saving is not worth a change to a build */

struct relocations {
	uint64_t offset, size; /* their stretch of the file */
};

bool relocations_are_in(const GElf_Shdr *header);
struct relocations relocations_find(const struct elf_file *file);

/* The bytes that packing would take off that. This reads them all. */
uint64_t relocations_packing_saves(const struct elf_file *file);

/* Whether this glibc loads a program whose relocations are packed. */
bool relocations_can_be_unpacked_by(const struct elf_file *glibc);
