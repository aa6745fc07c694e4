/* SPDX-License-Identifier: MIT */
/*
 * The names at the addresses of each build, kept beside the raw records. So a
 * binary may be rebuilt once its names are known, and DWARF is read only once.
 */
#pragma once

#include "base/file.h"
#include "base/symbol.h"
#include "elf/search.h"

#define NAMES_SUFFIX ".names"

struct name_store;
struct build_names;

/* Both may be NULL, and must outlive the store. */
struct name_store *name_store_new(const struct folder *folder, struct symbol_sources *sources);
void name_store_free(struct name_store *store);
struct build_names *name_store_build(struct name_store *store, const struct build *build);

/* Writes what was learnt. It is only a cache, so a failure is not reported. */
void name_store_save(struct name_store *store);

/* See resolver_function() and resolver_frames(). The frames end with NULL. Each build numbers its
 * names. */
const struct function_name *build_names_function(struct build_names *names, uint64_t address);
const struct function_name *const *build_names_frames(struct build_names *names, uint64_t address);

/* Why an address had no name. */
const char *build_names_gap(const struct build_names *names);

/* Replaces what is known with a file's content. Damage leaves nothing known. */
void build_names_parse(struct build_names *names, GString *content);
