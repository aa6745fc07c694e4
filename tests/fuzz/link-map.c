/* SPDX-License-Identifier: MIT */
#include "elf/link-map.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	FILE *stream = fmemopen((void *)data, size, "r");
	g_autoptr(GArray) labels = g_array_new(false, false, sizeof(struct map_label));
	struct link_map *map;

	g_array_append_vals(labels, (&(struct map_label){ .address = 0x1040, .name = "main" }), 1);
	map = link_map_parse(stream, "map", labels, NULL);
	for (guint i = 0; map && i < map->sections->len; i++) {
		uint64_t address = g_array_index(map->sections, struct input_section, i).address;
		const struct input_section *found = link_map_section_at(map, address);

		g_assert(!found || (found->address <= address && *found->name && *found->object));
	}
	link_map_free(map);
	fclose(stream);
	return 0;
}
