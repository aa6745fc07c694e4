/* SPDX-License-Identifier: MIT */
#include "fit/strays.h"

#include <string.h>

#include "base/text.h"
#include "layout/hot-range.h"

static bool is_hot(const struct fit *fit, uint32_t index)
{
	const struct release_function *function = release_function(fit->release, index);

	return fit->functions[index].verdict == VERDICT_RAN && fit->functions[index].weight > 0 &&
	       !function->is_startup_code;
}

/* What an order may have listed, or have brought along, is neutral. */
static struct heated_code *heat_functions(const struct fit_units *units)
{
	const struct release *release = units->fit->release;
	struct heated_code *code = g_new0(struct heated_code, release->functions->len);

	for (uint32_t i = 0; i < release->functions->len; i++) {
		code[i].size = release_function(release, i)->size;
		if (is_hot(units->fit, i))
			code[i].heat = HEAT_HOT;
		else if (units->unit_of[i] != NONE)
			code[i].heat = HEAT_NEUTRAL;
	}
	return code;
}

static bool has_namesake_beside(const struct link_map *map, const struct input_section *section)
{
	const struct input_section *first = link_map_section(map->sections, 0);

	for (const struct input_section *other = section - (section > first);
	     other <= section + 1 && other < first + map->sections->len; other++)
		if (other != section && other->object == section->object &&
		    !strcmp(other->name, section->name))
			return true;
	return false;
}

static enum stray_cause cause_of(const struct release *release,
				 const struct release_function *function, const char *home,
				 bool others_moved)
{
	const struct input_section *section = function->section;
	bool is_lone =
		section && (!strcmp(section->name, ".text") || !strcmp(section->name, LARGE_TEXT));

	if (others_moved && strcmp(section_home(function->output_section), home) != 0)
		return STRAY_OTHER_OUTPUT;
	if (function->is_whole_output && !strstr(function->output_section, RENAMED_SECTION_MARK))
		return STRAY_OWN_OUTPUT;
	if (is_lone && has_namesake_beside(release->link_map, section))
		return STRAY_SAME_NAMES;
	if (function->is_assembly || (section ? (function->shares_section || is_lone) &&
							g_str_has_suffix(section->object, ")") :
						release->debug_info && !function->is_described))
		return STRAY_FOREIGN_CODE;
	if (function->shares_section || is_lone)
		return STRAY_SHARED_SECTION;
	if (section || function->is_described)
		return others_moved ? STRAY_NOT_LISTED : STRAY_NOT_LINKED;
	return others_moved ? STRAY_FOREIGN_CODE : STRAY_NOT_LINKED_OR_SHARED;
}

static int compare_weights(const void *a, const void *b, void *data)
{
	const struct fit *fit = data;

	return COMPARE(fit->functions[*(const uint32_t *)b].weight,
		       fit->functions[*(const uint32_t *)a].weight);
}

/* An order puts its code at the start of .text, where a plain link has cold and start-up code. */
static bool leads_text(const struct release *release, const struct heated_code *code,
		       struct hot_range range)
{
	const char *home = section_home(release_function(release, range.first)->output_section);

	for (size_t i = 0; i < range.first; i++)
		if (code[i].heat == HEAT_COLD &&
		    !strcmp(section_home(release_function(release, i)->output_section), home))
			return false;
	return range.end - range.first > 1;
}

static void find_causes(struct strays *strays, const struct fit *fit,
			const struct heated_code *code, struct hot_range range)
{
	const struct release *release = fit->release;
	bool others_moved =
		leads_text(release, code, range) && 5 * strays->gathered > strays->total;
	const char *home = section_home(release_function(release, range.first)->output_section);
	g_autoptr(GArray) blamed = g_array_new(false, false, sizeof(uint32_t));

	for (uint32_t i = 0; i < release->functions->len; i++)
		if (code[i].heat == HEAT_HOT &&
		    (!others_moved || i < range.first || i >= range.end))
			g_array_append_val(blamed, i);
	g_array_sort_with_data(blamed, compare_weights, (void *)fit);
	for (guint i = 0; i < blamed->len; i++) {
		const struct release_function *function =
			release_function(release, g_array_index(blamed, uint32_t, i));

		g_ptr_array_add(strays->symbols[cause_of(release, function, home, others_moved)],
				(char *)function->symbol);
	}
	/* Where most could not move, the few that could are no sign that no order was tried. */
	if (strays->symbols[STRAY_NOT_LINKED]->len < blamed->len / 10)
		g_ptr_array_set_size(strays->symbols[STRAY_NOT_LINKED], 0);
}

void strays_find(struct strays *strays, const struct fit_units *units)
{
	const struct release *release = units->fit->release;
	g_autofree struct heated_code *code = heat_functions(units);
	struct hot_range range = hot_range_find(code, release->functions->len);

	*strays = (struct strays){ 0 };
	for (size_t i = 0; i < STRAY_CAUSE_COUNT; i++)
		strays->symbols[i] = g_ptr_array_new();
	for (uint32_t i = 0; i < release->functions->len; i++) {
		const struct release_function *function = release_function(release, i);

		strays->total += code[i].heat == HEAT_HOT;
		if (code[i].heat != HEAT_HOT || i < range.first || i >= range.end)
			continue;
		if (!strays->gathered++)
			strays->start = function->address;
		strays->end = function->address + function->size;
	}
	find_causes(strays, units->fit, code, range);
}

void strays_clear(struct strays *strays)
{
	for (size_t i = 0; i < STRAY_CAUSE_COUNT; i++)
		g_clear_pointer(&strays->symbols[i], g_ptr_array_unref);
}
