/* SPDX-License-Identifier: MIT */
#include "link/markers.h"

#include <string.h>

#include "base/sorted.h"
#include "base/text.h"

#define MAX_PADDING 8 /* a section this small has no room for code worth naming */

static bool ends_text(const char *name)
{
	return !strcmp(name + strspn(name, "_"), "etext");
}

static bool is_candidate(const struct outline_symbol *symbol)
{
	if (symbol->is_in_text)
		return symbol->type == STT_NOTYPE || (symbol->type == STT_OBJECT && !symbol->size);
	return symbol->type == STT_NOTYPE && *symbol->section && ends_text(symbol->name);
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

GArray *markers_candidates(const struct outline *outline)
{
	GArray *labels = g_array_new(false, false, sizeof(struct map_label));

	for (uint32_t i = 0; i < outline->symbols->len; i++) {
		const struct outline_symbol *symbol = outline_symbol(outline->symbols, i);
		struct map_label label = { .address = symbol->address,
					   .name = symbol->name,
					   .number = i };

		if (is_candidate(symbol))
			g_array_append_val(labels, label);
	}
	g_array_sort(labels, compare_addresses);
	return labels;
}

static bool is_only_label(const GArray *labels, const struct map_label *label)
{
	const struct input_section *owner = &label->owner;

	for (guint i = COUNT_UP_TO(labels, struct map_label, owner->address + owner->size);
	     i-- && marker_at(labels, i)->address >= owner->address;)
		if (marker_at(labels, i) != label &&
		    marker_at(labels, i)->owner.name == owner->name)
			return false;
	return true;
}

static bool has_empty_section(const struct link_map *map, uint64_t address)
{
	guint count = COUNT_UP_TO(map->empty_sections, struct input_section, address);

	return count && link_map_section(map->empty_sections, count - 1)->address == address;
}

/*
 * Most labels name a place in assembly code, and move with it. A marker has a
 * section to itself, or stands alone at the edge of one, and names no code.
 */
static bool is_marker(const GArray *labels, const struct map_label *label, bool is_local,
		      const struct release *release)
{
	const struct link_map *map = release->link_map;
	const struct input_section *owner = &label->owner;
	const struct input_section *holder = link_map_section_at(map, label->address);
	uint32_t function = release_function_at(release, label->address);
	bool begins_function =
		function != NONE && release_function(release, function)->address == label->address;

	if (owner->name && owner->size <= MAX_PADDING)
		return true;
	if (owner->name)
		return is_only_label(labels, label) && !strchr(label->name, '.') &&
		       (label->address == owner->address + owner->size ||
			(label->address == owner->address && begins_function));
	if (holder && holder->address != label->address)
		return false;
	/* A script's is under no section. Nor, for GNU ld and gold, is one that is local. */
	return !is_local || (has_empty_section(map, label->address) && !strchr(label->name, '.') &&
			     (!holder || begins_function));
}

GArray *markers_choose(const GArray *candidates, const struct outline *outline,
		       const struct release *release)
{
	GArray *markers = g_array_new(false, false, sizeof(struct map_label));

	for (guint i = 0; i < candidates->len; i++) {
		const struct map_label *label = marker_at(candidates, i);
		const struct outline_symbol *symbol =
			outline_symbol(outline->symbols, label->number);

		if (ends_text(label->name) ||
		    is_marker(candidates, label, symbol->binding == STB_LOCAL, release))
			g_array_append_val(markers, *label);
	}
	return markers;
}

GPtrArray *marker_anchors(const struct map_label *marker, const struct link_map *map)
{
	GPtrArray *anchors = g_ptr_array_new();
	const struct input_section *owner = &marker->owner;

	if (owner->size)
		g_ptr_array_add(anchors, (void *)link_map_section_at(map, owner->address));
	if (owner->size || marker_is_end_of_text(marker))
		return anchors;
	for (guint i = COUNT_UP_TO(map->empty_sections, struct input_section, marker->address);
	     i--;) {
		const struct input_section *section = link_map_section(map->empty_sections, i);

		if (section->address != marker->address)
			break;
		if (!owner->name || owner->name == section->name)
			g_ptr_array_insert(anchors, 0, (void *)section);
	}
	return anchors;
}

bool marker_is_end_of_text(const struct map_label *marker)
{
	return ends_text(marker->name) && !marker->owner.name;
}
