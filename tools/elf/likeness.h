/* SPDX-License-Identifier: MIT */
/* Whether a debug file may be a module's, when there is no ID or checksum to prove it. */
#pragma once

#include "elf/file.h"

/* It has symbols, and only the headers of the code. */
bool is_separate_debug_file(const struct elf_file *file);

/* Their sections lie alike, and its symbols agree with the module's exports and unwind tables. */
bool debug_file_fits(const struct elf_file *debug_file, const struct elf_file *module);
