/* SPDX-License-Identifier: MIT */
/* The places in one build of a module where a trap can stand. Addresses are those of the link. */
#pragma once

#include "elf/block-map.h"
#include "elf/entries.h"
#include "elf/resolver.h"

#define TRAP_INSTRUCTION 0xcc

enum site_kind {
	SITE_ENTRY,
	SITE_BLOCK, /* any but a function's first */
	SITE_LOADER, /* the empty function that the loader calls around each change of libraries */
};

struct site {
	uint64_t address;
	uint32_t function; /* among the entries; none for SITE_LOADER */
	uint8_t original;
	uint8_t kind;
};

/* It is counted atomically, and does not change once it is shared, but for the resolver. */
struct sites {
	char *name; /* of the module */
	struct build build;
	uint64_t code_offset, code_address; /* of its last executable segment */
	GArray *all, *entries; /* by address */
	GPtrArray *doubtful; /* the function symbols that may be data */
	struct resolver *resolver; /* NULL until functions are added */
	struct block_map *blocks; /* or NULL */
};

/* With no sites yet. path is what the process knows the file as. Errors do not name the file. */
struct sites *sites_new(const struct elf_file *file, const char *path, GError **error);
struct sites *sites_hold(struct sites *sites);
void sites_release(struct sites *sites);
typedef struct sites Sites;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sites, sites_release)

/* Adds a site if the file is the loader, or a static program that holds one. */
void sites_add_loader(struct sites *sites, const struct elf_file *file);
bool sites_add_functions(struct sites *sites, const struct elf_file *file,
			 struct symbol_sources *sources, bool with_blocks, GError **error);

static inline const struct site *sites_at(const struct sites *sites, size_t index)
{
	return &g_array_index(sites->all, struct site, index);
}

static inline const struct entry *sites_entry(const struct sites *sites, size_t index)
{
	return &g_array_index(sites->entries, struct entry, index);
}

bool sites_find(const struct sites *sites, uint64_t address, guint *index);

/* The function that has this address inside it, past its first byte. */
bool sites_find_holder(const struct sites *sites, uint64_t address, guint *function);
