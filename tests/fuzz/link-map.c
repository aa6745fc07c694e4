/* SPDX-License-Identifier: MIT */
#include "elf/link-map.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GString) content = g_string_new_len((const char *)data, (gssize)size);
	struct link_map *map = link_map_parse(content, "map", NULL);

	for (guint i = 0; map && i < map->sections->len; i++) {
		uint64_t address = g_array_index(map->sections, struct input_section, i).address;
		const struct input_section *found = link_map_section_at(map, address);

		g_assert(!found || (found->address <= address && *found->name && *found->object));
	}
	link_map_free(map);
	return 0;
}
