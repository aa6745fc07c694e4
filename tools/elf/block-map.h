/* SPDX-License-Identifier: MIT */
/* The basic blocks that clang's -fbasic-block-address-map lists in .llvm_bb_addr_map. */
#pragma once

#include "elf/file.h"

struct mapped_block {
	uint64_t address, size;
	uint32_t id, flags;
};

#define BLOCK_IS_LANDING_PAD 4

struct mapped_function {
	uint64_t address;
	uint32_t first_block, block_count; /* its stretch of the map's blocks; never empty */
};

struct block_map {
	GArray *functions; /* by address */
	GArray *blocks; /* each function's in the order of its code */
};

/* From the first of the ELF files that has one. An error does not name the file. */
struct block_map *block_map_read(const GPtrArray *files, GError **error);
struct block_map *block_map_parse(const uint8_t *bytes, size_t size, size_t address_size,
				  GError **error);
void block_map_free(struct block_map *map);
typedef struct block_map BlockMap;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BlockMap, block_map_free)

/* The function that starts there, or NULL. The map may be NULL. */
const struct mapped_function *block_map_function_at(const struct block_map *map, uint64_t address);

static inline const struct mapped_block *
block_map_block(const struct block_map *map, const struct mapped_function *function, size_t index)
{
	return &g_array_index(map->blocks, struct mapped_block, function->first_block + index);
}

/*
 * A hash of a function's block IDs and kinds. It is the same wherever the blocks
 * are put, and changes with the control flow, when the IDs lose their meaning.
 */
uint64_t block_map_shape(const struct block_map *map, const struct mapped_function *function);
