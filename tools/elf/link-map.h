/* SPDX-License-Identifier: MIT */
/* The input sections of code that a map from GNU ld, gold, lld or mold lists. */
#pragma once

#include "base/error.h"
#include "base/symbol.h"

#define MAX_LINK_MAP_BYTES (1u << 30)

struct input_section {
	uint64_t address, size;
	const char *name;
	const char *object; /* "dir/main.o" or "dir/libz.a(crc32.o)" */
};

struct link_map {
	GArray *sections; /* by address */
	struct string_pool pool;
};

/* Spoils the content. path is for messages. */
struct link_map *link_map_parse(GString *content, const char *path, GError **error);
struct link_map *link_map_read(const char *path, GError **error);
void link_map_free(struct link_map *map);

static inline const struct input_section *link_map_section(const GArray *sections, size_t index)
{
	return &g_array_index(sections, struct input_section, index);
}

/* Returns NULL if there is none. The map may be NULL. */
const struct input_section *link_map_section_at(const struct link_map *map, uint64_t address);
