/* SPDX-License-Identifier: MIT */
/* Finds the files that describe one build of a module. It never asks the network. */
#pragma once

#include "elf/file.h"

/* The files and directories of --symbols, which are read when first needed. */
struct symbol_sources;

struct symbol_sources *symbol_sources_new(char *const *paths, GError **error);
void symbol_sources_free(struct symbol_sources *sources);
typedef struct symbol_sources SymbolSources;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SymbolSources, symbol_sources_free)

/*
 * Opens every file that is this very build: the module, copies of it and
 * separate debug files. If the module itself is not among them, *why says what
 * became of it. sources may be NULL.
 */
GPtrArray *search_build(const struct build *build, struct symbol_sources *sources, GError **why);
