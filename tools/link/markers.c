/* SPDX-License-Identifier: MIT */
#include "link/markers.h"

#include <string.h>

#include "base/sorted.h"
#include "base/text.h"

#define MAX_PADDING 16 /* this few bytes are no code worth naming */
#define EDGE_WORDS "(?i)start|begin|first|end|stop|last"

static bool ends_text(const char *name)
{
	return !strcmp(name + strspn(name, "_"), "etext");
}

/* clang leaves the type off NAME.cold, NAME.eh and NAME.__part.N, which no source can name. */
static bool is_part_of_a_function(const struct outline_symbol *symbol)
{
	return symbol->type == STT_NOTYPE && symbol->binding == STB_LOCAL &&
	       (symbol->size ? strchr(symbol->name, '.') != NULL :
			       symbol->name[symbol_stem_length(symbol->name)] != '\0');
}

static bool is_candidate(const struct outline_symbol *symbol)
{
	if (!symbol->is_in_text)
		return symbol->type == STT_NOTYPE && *symbol->section && ends_text(symbol->name);
	/* C++ has thousands of empty members, and nobody marks a range with one. */
	if (symbol->type == STT_FUNC && g_str_has_prefix(symbol->name, "_Z") &&
	    !g_ascii_isdigit(symbol->name[2]))
		return false;
	return symbol->size <= MAX_PADDING && !is_part_of_a_function(symbol);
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

struct chooser {
	const GArray *labels;
	const struct outline *outline;
	const struct fit *fit;
	GRegex *edge_words;
};

static const struct outline_symbol *symbol_of(const struct chooser *chooser,
					      const struct map_label *label)
{
	return outline_symbol(chooser->outline->symbols, label->number);
}

static bool is_function(const struct chooser *chooser, const struct map_label *label)
{
	return symbol_of(chooser, label)->type == STT_FUNC ||
	       symbol_of(chooser, label)->type == STT_GNU_IFUNC;
}

static bool is_only_label(const struct chooser *chooser, const struct map_label *label)
{
	const GArray *labels = chooser->labels;
	const struct input_section *owner = &label->owner;

	for (guint i = COUNT_UP_TO(labels, struct map_label, owner->address + owner->size);
	     i-- && marker_at(labels, i)->address >= owner->address;)
		if (marker_at(labels, i) != label &&
		    marker_at(labels, i)->owner.name == owner->name &&
		    !is_function(chooser, marker_at(labels, i)))
			return false;
	return true;
}

static bool has_empty_section(const struct link_map *map, uint64_t address)
{
	guint count = COUNT_UP_TO(map->empty_sections, struct input_section, address);

	return count && link_map_section(map->empty_sections, count - 1)->address == address;
}

/* A function with no size seems to reach into the next section, so it must be of the same one. */
static bool is_within_a_function(const struct release *release, const struct map_label *label)
{
	uint32_t index = release_function_at(release, label->address);
	uint64_t start = index == NONE ? 0 : release_function(release, index)->address;

	return start >= label->owner.address && start < label->address &&
	       label->address < label->owner.address + label->owner.size;
}

/*
 * Most labels name a place in assembly code, and move with it. A marker has a
 * section to itself, or stands alone at the edge of one, and names no code.
 */
static bool label_is_marker(const struct chooser *chooser, const struct map_label *label)
{
	const struct release *release = chooser->fit->release;
	const struct input_section *owner = &label->owner;
	const struct input_section *holder = link_map_section_at(release->link_map, label->address);
	uint32_t function = release_function_at(release, label->address);
	bool begins_function =
		function != NONE && release_function(release, function)->address == label->address;

	/* One that was called is a tiny function with no type, unless its name tells of an edge. */
	if (owner->size && begins_function && owner->size <= MAX_PADDING &&
	    fit_saw(chooser->fit, function) &&
	    !g_regex_match(chooser->edge_words, label->name, 0, NULL))
		return false;
	if (owner->name && owner->size <= MAX_PADDING)
		return !is_within_a_function(release, label);
	if (owner->name)
		return is_only_label(chooser, label) && !strchr(label->name, '.') &&
		       (label->address == owner->address + owner->size ||
			(label->address == owner->address &&
			 (begins_function ||
			  g_regex_match(chooser->edge_words, label->name, 0, NULL))));
	if (holder && holder->address != label->address)
		return false;
	/* A script's is under no section. Nor, for GNU ld and gold, is one that is local. */
	return symbol_of(chooser, label)->binding != STB_LOCAL ||
	       (has_empty_section(release->link_map, label->address) && !strchr(label->name, '.') &&
		(!holder || begins_function));
}

static bool is_all_of_its_object(const struct link_map *map, const struct input_section *section)
{
	const struct input_section *first = link_map_section(map->sections, 0);

	return section->size <= MAX_PADDING && !g_str_has_suffix(section->object, ")") &&
	       (section == first || section[-1].object != section->object) &&
	       (section == first + map->sections->len - 1 || section[1].object != section->object);
}

static bool ran_between(const struct fit *fit, uint64_t a, uint64_t b)
{
	const GArray *functions = fit->release->functions;

	for (guint i = COUNT_UP_TO(functions, struct release_function, MIN(a, b));
	     i < functions->len && release_function(fit->release, i)->address < MAX(a, b); i++)
		if (fit_needs(fit, i))
			return true;
	return false;
}

/* What mod_start and mod_end share, mangled or not. NULL if the name tells of no edge. */
static char *range_name(const struct chooser *chooser, const char *name)
{
	return g_regex_match(chooser->edge_words, name, 0, NULL) ?
		       g_regex_replace_literal(chooser->edge_words,
					       name + (g_str_has_prefix(name, "_Z") ?
							       2 + strspn(name + 2, G_CSET_DIGITS) :
							       0),
					       -1, 0, "", 0, NULL) :
		       NULL;
}

/* A tiny function is one only if it calls nothing and never runs, its address is taken, and it
 * stands apart. */
static bool function_is_marker(const struct chooser *chooser, const struct map_label *label,
			       GHashTable *ranges)
{
	const struct release *release = chooser->fit->release;
	uint32_t index = release_function_at(release, label->address);
	const struct release_function *function =
		index == NONE ? NULL : release_function(release, index);
	g_autofree char *range = range_name(chooser, label->name);
	const GPtrArray *edges = range ? g_hash_table_lookup(ranges, range) : NULL;

	if (label->owner.name && !label->owner.size)
		return section_is_common(label->owner.name);
	if (!function || !function->section || function->size > MAX_PADDING || !function->escapes ||
	    function->call_count || function->is_startup_code || fit_saw(chooser->fit, index))
		return false;
	if (is_all_of_its_object(release->link_map, function->section) &&
	    section_is_common(function->section->name))
		return true;
	if (edges && edges->len == 2)
		return ran_between(chooser->fit,
				   ((const struct map_label *)edges->pdata[0])->address,
				   ((const struct map_label *)edges->pdata[1])->address);
	return range && (is_all_of_its_object(release->link_map, function->section) ||
			 strcasestr(range, "text"));
}

static GHashTable *labels_by_range(const struct chooser *chooser)
{
	GHashTable *ranges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						   (GDestroyNotify)g_ptr_array_unref);

	for (guint i = 0; i < chooser->labels->len; i++) {
		char *range = range_name(chooser, marker_at(chooser->labels, i)->name);
		GPtrArray *edges = range ? g_hash_table_lookup(ranges, range) : NULL;

		if (!range)
			continue;
		edges = edges ? g_ptr_array_ref(edges) : g_ptr_array_new();
		g_ptr_array_add(edges, (void *)marker_at(chooser->labels, i));
		g_hash_table_insert(ranges, range, edges);
	}
	return ranges;
}

GArray *markers_choose(const GArray *candidates, const struct outline *outline,
		       const struct fit *fit)
{
	g_autoptr(GRegex) edge_words = g_regex_new(EDGE_WORDS, G_REGEX_RAW, 0, NULL);
	struct chooser chooser = { candidates, outline, fit, edge_words };
	g_autoptr(GHashTable) ranges = labels_by_range(&chooser);
	GArray *markers = g_array_new(false, false, sizeof(struct map_label));

	for (guint i = 0; i < candidates->len; i++) {
		struct map_label label = *marker_at(candidates, i);

		/* The map may have shown since that it is not among the code that moves. */
		if (!is_candidate(symbol_of(&chooser, &label)))
			continue;
		if (!is_function(&chooser, &label)) {
			if (ends_text(label.name) ||
			    label_is_marker(&chooser, marker_at(candidates, i)))
				g_array_append_val(markers, label);
		} else if (function_is_marker(&chooser, &label, ranges)) {
			if (!label.owner.name)
				label.owner =
					*link_map_section_at(fit->release->link_map, label.address);
			g_array_append_val(markers, label);
		}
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

bool markers_has_own(const GArray *markers)
{
	for (guint i = 0; i < markers->len; i++)
		if (!marker_is_end_of_text(marker_at(markers, i)))
			return true;
	return false;
}
