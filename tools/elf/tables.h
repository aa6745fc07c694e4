/* SPDX-License-Identifier: MIT */
/* The data that holds addresses of functions: vtables, tables of commands, and the GOT. */
#pragma once

#include "elf/symbols.h"

/* A word of data that holds an address, once the binary is loaded. */
struct slot {
	uint64_t address, value;
};

/* A variable with functions in it or, where there is no symbol, a close run of such slots. */
struct table {
	uint64_t address, size;
};

/* By address. Only values in the 4 GiB from `low` on are kept. */
GArray *slots_read(const struct elf_file *file, uint64_t low);

/* 0 if there is no slot there. */
uint64_t slots_value_at(const GArray *slots, uint64_t address);

/* Makes the last table hold the slot, or adds one that does. Slots must come by address. */
void tables_add_slot(GArray *tables, const struct symbol_table *symbols, uint64_t address);

/* The number of the table that holds the address, or NONE. */
uint32_t tables_find(const GArray *tables, uint64_t address);
