/* SPDX-License-Identifier: MIT */
/* The contents of an x86 module's sections, by address. */
#pragma once

#include "arch/instruction.h"
#include "elf/file.h"

struct loaded_section {
	struct code content; /* first, for its address */
	const char *name;
	bool may_hold_pointers; /* the constants of code that can be loaded anywhere do not */
};

struct machine_code {
	Elf *elf; /* a handle of our own, so that the bytes are freed with it */
	GArray *code, *data; /* of struct loaded_section, by address */
	uint64_t start, size; /* from the first byte of code to the last */
	uint64_t offset_table; /* the address that i386 code counts from, or 0 */
	bool is_32_bit, has_fixed_address, is_go;
	bool is_writable; /* some of the code */
};

/* The data is what may hold addresses of code: constants, variables, relocations and exports. */
struct machine_code *machine_code_read(const struct elf_file *file, bool with_data);
void machine_code_free(struct machine_code *code);
typedef struct machine_code MachineCode;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MachineCode, machine_code_free)

/* The one of these sections that holds the address, or NULL. */
const struct loaded_section *loaded_section_at(const GArray *sections, uint64_t address);

/* NULL unless all the bytes are in one section of code. */
const uint8_t *machine_code_at(const struct machine_code *code, uint64_t address, uint64_t size);

bool machine_code_decode(const struct machine_code *code, uint64_t address,
			 struct instruction *instruction);
