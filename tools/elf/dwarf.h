/* SPDX-License-Identifier: MIT */
/* Which functions' code lies where, inlined bodies included, as DWARF tells it. */
#pragma once

#include <elfutils/libdw.h>

#include "elf/search.h"

/* The code of one function: out of line, or inlined into its parent. */
struct scope {
	Dwarf_Die die;
	const struct scope *parent;
	struct dwarf_unit *unit;
	uint64_t entry;
	uint32_t number; /* its place in debug_info_scopes() */
};

/* A function as its source declares it. The strings are the debug_info's. */
struct declaration {
	const char *name; /* mangled if DWARF has that; NULL if it has none at all */
	const char *file; /* relative to the build directory where it can be */
	uint32_t line;
	bool external;
};

struct debug_info;

/* Returns NULL if the file has no usable DWARF, and warns of any other. The file must outlive it.
 */
struct debug_info *debug_info_open(const struct elf_file *file, struct symbol_sources *sources);
void debug_info_free(struct debug_info *info);

/* Whether some of what was needed so far could not be read. */
bool debug_info_has_gap(const struct debug_info *info);

/* The innermost scope that holds the address, or NULL. info may be NULL. */
const struct scope *debug_info_scope_at(struct debug_info *info, uint64_t address);

struct declaration debug_info_declaration(struct debug_info *info, const struct scope *scope);

/* The same for every scope of one function in one unit. */
const void *scope_origin(const struct scope *scope);

/* The out-of-line scopes of this scope's function in its unit: itself and its clones. */
const GSList *scope_copies(const struct scope *scope);

/* Every scope, each after its parent. */
const GPtrArray *debug_info_scopes(struct debug_info *info);

/* One unbroken stretch of a unit's code, which is one input section. */
struct unit_stretch {
	uint64_t start, end;
	bool is_assembly;
};

bool debug_info_stretch_at(struct debug_info *info, uint64_t address, struct unit_stretch *stretch);
