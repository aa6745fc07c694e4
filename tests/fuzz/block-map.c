/* SPDX-License-Identifier: MIT */
#include "elf/block-map.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	for (size_t address_size = 4; address_size <= 8; address_size += 4) {
		g_autoptr(BlockMap) map = block_map_parse(data, size, address_size, NULL);

		g_assert(!map || map->blocks->len <= size / 4);
		for (guint i = 0; map && i < map->functions->len; i++) {
			const struct mapped_function *function =
				&g_array_index(map->functions, struct mapped_function, i);

			g_assert(block_map_function_at(map, function->address));
			g_assert(block_map_block(map, function, 0)->address == function->address);
			block_map_shape(map, function);
		}
	}
	return 0;
}
