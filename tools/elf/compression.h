/* SPDX-License-Identifier: MIT */
/* What is compressed in an ELF file. */
#pragma once

#include "elf/file.h"

/* Has libelf, and so libdw, see the section as it was before compression, if it had any. */
bool section_expand(const struct elf_file *file, Elf_Scn *section, GError **error);

/* The file of symbols that .gnu_debugdata holds, or NULL. The module must outlive it. */
struct elf_file *embedded_symbols_open(const struct elf_file *module);
