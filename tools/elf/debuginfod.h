/* SPDX-License-Identifier: MIT */
/* Debug files from the servers that DEBUGINFOD_URLS names. */
#pragma once

#include "elf/file.h"

/* Returns NULL if there is no such variable or file. The module's name is for messages. */
struct elf_file *debuginfod_open(const char *build_id, const char *module);
