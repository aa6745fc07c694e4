/* SPDX-License-Identifier: MIT */
#include "fit/places.h"

void places_as_linked(struct places *places, const struct release *release)
{
	places->addresses = g_new(uint64_t, release->functions->len);
	places->fixed_code = g_array_copy(release->sections.fixed_code);
	for (uint32_t i = 0; i < release->functions->len; i++)
		places->addresses[i] = release_function(release, i)->address;
}

uint64_t places_in_order(struct places *places, const struct fit_units *units, const GArray *order,
			 bool fini_first)
{
	const struct release *release = units->fit->release;
	const struct code_sections *sections = &release->sections;
	g_autofree uint64_t *bases = pages_place(units->workload, order, sections->text_start);
	const uint32_t last = order->len ? g_array_index(order, uint32_t, order->len - 1) : NONE;

	places_as_linked(places, release);
	for (guint i = 0; fini_first && i < places->fixed_code->len; i++)
		if (g_array_index(places->fixed_code, struct extent, i).address ==
		    sections->fini_address)
			g_array_index(places->fixed_code, struct extent, i).address =
				sections->text_start;
	for (uint32_t i = 0; i < release->functions->len; i++)
		if (units->unit_of[i] < units->workload->units->len)
			places->addresses[i] = bases[units->unit_of[i]] + units->offsets[i];
	return last == NONE ? sections->text_start :
			      bases[last] + unit_room(workload_unit(units->workload, last));
}

void places_clear(struct places *places)
{
	g_clear_pointer(&places->addresses, g_free);
	g_clear_pointer(&places->fixed_code, g_array_unref);
}

GArray *places_extents(const struct places *places, const struct fit_units *units)
{
	const struct release *release = units->fit->release;
	GArray *extents = g_array_copy(places->fixed_code);

	for (uint32_t i = 0; i < release->functions->len; i++) {
		struct extent extent = { units->bit_of[i], places->addresses[i],
					 release_function(release, i)->size };

		if (fit_needs(units->fit, i))
			g_array_append_val(extents, extent);
	}
	return extents;
}

struct footprint places_footprint(const struct places *places, const struct fit_units *units)
{
	g_autoptr(GArray) extents = places_extents(places, units);

	return pages_predict(units->workload, extents);
}

struct footprint fit_units_predict(const struct fit_units *units, const GArray *order,
				   bool fini_first)
{
	g_auto(Places) places = { 0 };

	if (order)
		places_in_order(&places, units, order, fini_first);
	else
		places_as_linked(&places, units->fit->release);
	return places_footprint(&places, units);
}
