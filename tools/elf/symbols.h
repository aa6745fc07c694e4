/* SPDX-License-Identifier: MIT */
/* The function symbols of an ELF file, by address. */
#pragma once

#include "base/symbol.h"
#include "elf/file.h"

struct symbol {
	uint64_t address;
	uint64_t size;
	const char *name;
	const char *file; /* from STT_FILE, for a symbol that was local to its object; else NULL */
	uint8_t binding;
	bool is_label; /* it has no type, and may be an assembly function */
	bool has_label; /* there was one at its address too */
	bool imported; /* the address is a PLT stub, or 0 */
};

struct variable {
	uint64_t address, size;
};

/* Sorted by address. Among the symbols at one address, the best name comes first. */
struct symbol_table {
	GArray *symbols;
	GArray *variables;
	GPtrArray *files; /* the names of its STT_FILE symbols */
	GPtrArray *bounded_sections; /* the names of those that have a __start_ symbol */
	struct string_pool pool;
};

/* type is SHT_SYMTAB or SHT_DYNSYM. Returns NULL if the file has no such table. */
struct symbol_table *symbol_table_read(const struct elf_file *file, GElf_Word type);
void symbol_table_free(struct symbol_table *table);
typedef struct symbol_table SymbolTable;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SymbolTable, symbol_table_free)

/* These return the first of the symbols at an address. The table may be NULL. */
const struct symbol *symbol_table_starting_at(const struct symbol_table *table, uint64_t address);
const struct symbol *symbol_table_holding(const struct symbol_table *table, uint64_t address);

/* How many symbols, from this one on, share its address. */
size_t symbol_table_group_size(const struct symbol_table *table, const struct symbol *first);

/* The one that holds the address, or NULL. */
const struct variable *symbol_table_variable_at(const struct symbol_table *table, uint64_t address);

bool symbol_table_imports(const struct symbol_table *table, const char *name);
