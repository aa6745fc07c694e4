/* SPDX-License-Identifier: MIT */
/* The places in a module that may be functions, and whether its tables show that they are. */
#pragma once

#include "elf/machine-code.h"
#include "elf/symbols.h"

/* Why an entry is not watched, so that nobody knows whether it runs. */
enum left_because { NOT_LEFT, LEFT_UNPROVEN, LEFT_AS_READ, LEFT_ON_REQUEST, LEFT_WITHOUT_ROOM };

struct entry {
	uint64_t address, size;
	const char *symbol; /* the table's; NULL in a stripped module */
	bool is_code; /* for certain */
	bool has_return_address; /* on top of the stack, when it is entered */
	bool has_frame, has_label; /* an unwind entry; a second name, with no type */
	enum left_because left;
};

/*
 * By address: the functions and labels of the symbol table, or without one what
 * has an unwind entry. `frames` are from frames_read().
 */
GArray *entries_find(const struct machine_code *code, const struct elf_file *file,
		     const struct symbol_table *symbols, GArray *frames);

static inline struct entry *entry_at(const GArray *entries, size_t index)
{
	return &g_array_index(entries, struct entry, index);
}

/* The index of the entry whose bytes include this address, or NONE. */
uint32_t entries_holding(const GArray *entries, uint64_t address);
