/* SPDX-License-Identifier: MIT */
/* Which of a module's function symbols certainly stand at an instruction. */
#pragma once

#include "elf/symbols.h"

struct entry {
	uint64_t address, size;
	const char *symbol; /* the table's */
	uint8_t first_byte;
};

/* The contents of a file's executable sections. */
struct machine_code;

struct machine_code *machine_code_read(const struct elf_file *file);
void machine_code_free(struct machine_code *code);
typedef struct machine_code MachineCode;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MachineCode, machine_code_free)

/* NULL unless all the bytes are in one section. */
const uint8_t *machine_code_at(const struct machine_code *code, uint64_t address, uint64_t size);

/*
 * Returns the entries by address, and adds to `doubtful` the symbols that may be
 * data. `named` is the file that the table is from, which may be a debug file.
 */
GArray *entries_find(const struct machine_code *code, const struct elf_file *named,
		     const struct symbol_table *symbols, GPtrArray *doubtful);
