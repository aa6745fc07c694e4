/* SPDX-License-Identifier: MIT */
/* What two links of one program must have in common, wherever their code lies. */
#pragma once

#include "base/symbol.h"
#include "elf/code-sections.h"
#include "elf/link-map.h"

struct outline_symbol {
	uint64_t key; /* a hash of the name and of its source file or version */
	uint64_t name_key; /* of the name alone */
	uint64_t address, size;
	uint64_t offset; /* in its section */
	const char *name;
	const char *section; /* interned; ".text" for a tier too, and "" if it is undefined */
	uint8_t type, binding;
	bool is_code;
	bool is_in_text; /* an order may move it: all code, until outline_narrow_text() */
};

/* A function that the loader or the C library calls by its place in a list. */
struct outline_call {
	uint64_t address;
	const struct outline_symbol *symbol; /* or NULL */
};

struct outline {
	GArray *symbols, *dynamic_symbols; /* both in an order that no link changes */
	GArray *calls; /* the entry point, then the initialisers and finalisers */
	GString *libraries; /* those that it needs, where they are sought, and its own name */
	bool has_own_entry; /* for a library, some linkers just name the start of .text */
	struct code_sections sections;
	struct elf_file *file;
};

struct outline *outline_read(const char *path, GError **error);

/* By what no link changes. Those that compare equal lie side by side in an outline, by address. */
int outline_symbol_compare(const struct outline_symbol *a, const struct outline_symbol *b);

/* A script may call its output sections anything, so only the map tells which hold .text. */
void outline_narrow_text(struct outline *outline, const struct link_map *map);

void outline_free(struct outline *outline);
typedef struct outline Outline;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

static inline const struct outline_symbol *outline_symbol(const GArray *symbols, size_t index)
{
	return &g_array_index(symbols, struct outline_symbol, index);
}
