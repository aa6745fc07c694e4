/* SPDX-License-Identifier: MIT */
/* The code of a release binary: its functions, what is inlined in them, and what they call. */
#pragma once

#include "elf/code-sections.h"
#include "elf/dwarf.h"
#include "elf/frames.h"
#include "elf/link-map.h"
#include "elf/search.h"
#include "elf/symbols.h"

/* The machine code at one address, under all of its symbols. */
struct release_function {
	uint64_t address, size, alignment;
	uint64_t unit_start; /* of the stretch of its DWARF unit that holds it, or 0 */
	const char *symbol;
	const char *const *aliases;
	const char *unit_source; /* the source that the symbol table gives a local one, or NULL */
	const struct scope *scope; /* NULL without DWARF */
	const struct input_section *section; /* NULL without a link map */
	const char *output_section;
	uint32_t first_call, call_count; /* its stretch of the release's calls */
	bool is_local;
	bool escapes; /* it is exported, or its address is taken */
	bool is_whole_output; /* its output section holds nothing else */
	bool is_described; /* DWARF has its unit */
	bool is_assembly;
	bool is_startup_code; /* the C library's or the compiler's, which starts and ends any
				 program */
	bool joins_previous; /* it is known to be in the section of the function before it */
	bool shares_section; /* as far as DWARF or the link map tell */
};

/* A call or jump that names its target. */
struct direct_call {
	uint32_t target;
	const struct scope *scope; /* the innermost at the instruction, or NULL */
};

/*
 * Any other way for code to lead to code. The functions are numbered first, then the tables. The
 * functions whose addresses one function takes are a table too, since they may be called anywhere.
 */
struct reference {
	uint32_t from, to;
};

struct release {
	const char *path;
	const char *name; /* as a module */
	const char *id;
	GArray *functions; /* by address */
	GArray *addresses; /* theirs again: a search of these stays in the cache */
	GArray *calls, *references;
	uint32_t table_count;
	struct code_sections sections;
	GArray *frames; /* see frames.h */
	struct debug_info *debug_info; /* or NULL */
	struct symbol_table *symbols;
	struct link_map *link_map; /* or NULL */
	bool has_local_symbols;

	GPtrArray *files;
	struct string_pool pool;
};

/* A stripped binary needs its debug file. */
struct release *release_open(const char *path, struct symbol_sources *sources, GError **error);

/* Returns false. */
bool release_fail_for_discarded_symbols(const struct release *release, GError **error);

/* Tells the functions their input sections. Takes the map. */
void release_set_link_map(struct release *release, struct link_map *map);

/* The same from a file, which must prove to be this binary's map. */
bool release_read_link_map(struct release *release, const char *path, GError **error);

void release_free(struct release *release);
typedef struct release Release;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Release, release_free)

static inline struct release_function *release_function(const struct release *release, size_t index)
{
	return &g_array_index(release->functions, struct release_function, index);
}

static inline const struct direct_call *
release_call(const struct release *release, const struct release_function *function, size_t index)
{
	return &g_array_index(release->calls, struct direct_call, function->first_call + index);
}

/* The index of the function that holds the address, or NONE. */
uint32_t release_function_at(const struct release *release, uint64_t address);

/* Fills in the calls and references, and which release functions escape. */
void release_find_references(struct release *release, const struct elf_file *file);
