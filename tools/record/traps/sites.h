/* SPDX-License-Identifier: MIT */
/* The places in one build of a module where a trap can stand. Addresses are those of the link. */
#pragma once

#include "elf/block-map.h"
#include "record/release/watched-module.h"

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

struct sites {
	struct watched_module module;
	GArray *all; /* by address */
	struct block_map *blocks; /* or NULL */
};

extern const struct watch_method trap_method;

static inline struct sites *sites_of(const struct watched_module *module)
{
	return (struct sites *)module;
}

static inline const struct site *sites_at(const struct sites *sites, size_t index)
{
	return &g_array_index(sites->all, struct site, index);
}

bool sites_find(const struct sites *sites, uint64_t address, guint *index);
