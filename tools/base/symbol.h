/* SPDX-License-Identifier: MIT */
/* What a symbol's spelling tells. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define MAX_NAME_BYTES (1 << 20)

/* A function as one build of a module names it. */
struct function_name {
	const char *symbol;
	const char *file; /* NULL if unknown; part of the identity if local */
	const char *const *aliases; /* the other symbols at its address, sorted; never NULL */
	uint64_t size; /* 0 if it has no code of its own there */
	uint32_t line; /* 0 if unknown */
	bool local;
};

/* Owns strings and lists of strings, which are freed together. */
struct string_pool {
	GStringChunk *strings;
	GPtrArray *lists;
};

void string_pool_init(struct string_pool *pool);
void string_pool_clear(struct string_pool *pool);
const char *string_pool_add(struct string_pool *pool, const char *text);
const char *string_pool_share(struct string_pool *pool, const char *text);
const char *const *string_pool_add_list(struct string_pool *pool, const char *const *list);

struct function_name function_name_copy(const struct function_name *name, struct string_pool *pool);
/* Whoever hands out many names may number them from 0, so that their users need no hash table. */
struct numbered_name {
	struct function_name name;
	guint number;
};

static inline guint function_name_number(const struct function_name *name)
{
	return ((const struct numbered_name *)name)->number;
}

/* Its place in an array of pointers by number, which grows with NULLs to hold it. */
void **numbered_name_slot(GPtrArray *array, const struct function_name *name);

bool function_name_has_symbol(const struct function_name *name, const char *symbol);

/* For tables of symbols. C++ names are long, and g_str_hash() takes a byte at a time. */
guint symbol_hash(const void *symbol);
uint64_t symbol_hash_64(const char *symbol);

/* The length of a symbol without what compilers add: ".isra.0", ".cold", ".llvm.123". */
size_t symbol_stem_length(const char *symbol);
char *symbol_stem(const char *symbol);

/*
 * One spelling for all the symbols that a source function gets in any build: its
 * stem, with no Rust hash, constructor variant or thunk prefix.
 */
char *symbol_key(const char *symbol);

bool symbol_is_destructor(const char *symbol);

/* Whether it names a part that was split off a function as unlikely to run. */
bool symbol_is_cold_part(const char *symbol);

/* Whether it runs a file's static constructors. clang puts all of those in .text.startup. */
bool symbol_is_static_initialiser(const char *symbol);

/* Whether it is from the files that start and end any program: crt1.o and crtbegin.o. */
bool symbol_is_startup_code(const char *symbol);

/* A number follows this in each section that `link` renames. For mold, it is all of the name. */
#define RENAMED_SECTION_MARK ".hotorder."

/* What clang has for .text under -mcmodel=large. Linkers make an output section of each name. */
#define LARGE_TEXT ".ltext"

bool section_is_large(const char *name);

/* Whether an input section holds ordinary code, which an order can move. */
bool section_is_text(const char *name);

/* The same name, but ".text" for a tier that `link` has made for mold, and one for all large code.
 */
const char *section_home(const char *output_section);

/* Whether it is a name that any object may give a section, and no function's own. */
bool section_is_common(const char *name);

/* The qualified C++ or Rust name, or else a copy of the symbol. */
char *symbol_demangle(const char *symbol);

/* Adds the other variants (C1 and C2, or D1 and D2) of a constructor or destructor. */
void symbol_add_variants(const char *symbol, GPtrArray *variants);
