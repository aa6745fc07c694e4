/* SPDX-License-Identifier: MIT */
/* The input sections of code that a map from GNU ld, gold, lld or mold lists. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/symbol.h"

#define MAX_LINK_MAP_BYTES (1u << 30)

struct input_section {
	uint64_t address, size;
	const char *name;
	const char *object; /* "dir/main.o" or "dir/libz.a(crc32.o)" */
};

/* A symbol whose section is wanted. Its address does not tell, where sections meet. */
struct map_label {
	uint64_t address;
	const char *name;
	uint32_t number; /* the caller's */
	struct input_section owner; /* all 0 unless the map lists the symbol under one */
};

struct link_map {
	GArray *sections, *empty_sections; /* by address */
	struct string_pool pool;
};

/* path is for messages. labels are by address, or NULL. */
struct link_map *link_map_parse(FILE *stream, const char *path, GArray *labels, GError **error);
struct link_map *link_map_read(const char *path, GArray *labels, GError **error);
void link_map_free(struct link_map *map);

static inline const struct input_section *link_map_section(const GArray *sections, size_t index)
{
	return &g_array_index(sections, struct input_section, index);
}

/* Returns NULL if there is none. The map may be NULL. */
const struct input_section *link_map_section_at(const struct link_map *map, uint64_t address);

/* The file of an object. Sets *member to the name in that archive, or to NULL. */
char *object_split(const char *object, char **member);

/* False for the objects that a compiler driver makes, and names anew, for each link. */
bool object_is_lasting(const char *object);

/* It, or its archive, is still there. */
bool object_exists(const char *object);
