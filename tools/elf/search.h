/* SPDX-License-Identifier: MIT */
/* Finds the files that describe one build of a module. */
#pragma once

#include "elf/file.h"

#define NOT_AMONG_SOURCES "no file of --symbols is of its build"

/* The files and directories of --symbols, which are read when first needed. */
struct symbol_sources;

struct symbol_sources *symbol_sources_new(char *const *paths, GError **error);
bool symbol_sources_are_given(const struct symbol_sources *sources);
void symbol_sources_free(struct symbol_sources *sources);
typedef struct symbol_sources SymbolSources;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SymbolSources, symbol_sources_free)

enum search_effort {
	SEARCH_AT_HAND,
	SEARCH_EVERYWHERE, /* also by debuginfod, and in the module's .gnu_debugdata */
};

/*
 * Opens every file that is this very build: the module, copies of it and
 * separate debug files. If the module itself is not among them, *why says what
 * became of it. sources may be NULL.
 */
GPtrArray *search_build(const struct build *build, struct symbol_sources *sources,
			enum search_effort effort, GError **why);

/* The file to which dwz has moved part of this one's DWARF, by its name and ID there, or NULL. */
struct elf_file *search_supplement(const struct elf_file *file, const char *name, const char *id,
				   struct symbol_sources *sources);
