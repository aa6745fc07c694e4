/* SPDX-License-Identifier: MIT */
/*
 * A linker puts what it is told first, and the rest after it as before. So to
 * keep a marker in its place, all that lies before it is listed too:
 *
 *     cold, hot of zone 0 | marker | hot of zone 1 | the rest
 *
 * The hot code of each zone lies on the side of the zone that has the most.
 */
#include "link/plan.h"

#include "base/sorted.h"
#include "link/markers.h"

/* In the order that they have on the way out from the hot code. */
enum { GROUP_HOT, GROUP_SPARES, GROUP_LIKELY, GROUP_COLD = GROUP_LIKELY + LIKELY_TIERS, GROUPS };

struct zone {
	GArray *groups[GROUPS], *end; /* of moves; the end is the marker's sections */
	uint64_t hot_bytes;
};

struct planner {
	const struct release *release;
	const GArray *markers;
	struct zone *zones;
	GHashTable *taken; /* sections */
};

static struct zone *zone_of(const struct planner *planner, const struct input_section *section)
{
	return &planner->zones[COUNT_UP_TO(planner->markers, struct map_label, section->address)];
}

static bool take(struct planner *planner, GArray **moves, struct move move)
{
	if (!g_hash_table_add(planner->taken, (void *)move.section))
		return false;
	if (!*moves)
		*moves = g_array_new(false, false, sizeof(struct move));
	g_array_append_val(*moves, move);
	return true;
}

static void take_markers(struct planner *planner)
{
	for (guint i = 0; i < planner->markers->len; i++) {
		const struct map_label *marker = marker_at(planner->markers, i);
		g_autoptr(GPtrArray) anchors = marker_anchors(marker, planner->release->link_map);

		for (guint j = 0; j < anchors->len; j++)
			take(planner, &planner->zones[i].end,
			     (struct move){ .section = anchors->pdata[j], .label = marker->name });
	}
}

static void take_unit(struct planner *planner, const struct fit_unit *unit, bool is_hot)
{
	for (guint i = 0; i < unit->functions->len; i++) {
		const struct release_function *function = release_function(
			planner->release, g_array_index(unit->functions, uint32_t, i));
		struct zone *zone = function->section ? zone_of(planner, function->section) : NULL;

		if (zone &&
		    take(planner, &zone->groups[is_hot ? GROUP_HOT : GROUP_SPARES],
			 (struct move){ .section = function->section,
					.function = function,
					.is_hot = is_hot }) &&
		    is_hot)
			zone->hot_bytes += function->section->size;
	}
}

static void take_likely(struct planner *planner, const GArray *functions, size_t tier)
{
	for (guint i = 0; i < functions->len; i++) {
		const struct release_function *function =
			release_function(planner->release, g_array_index(functions, uint32_t, i));

		if (function->section && !section_is_common(function->section->name))
			take(planner,
			     &zone_of(planner, function->section)->groups[GROUP_LIKELY + tier],
			     (struct move){ .section = function->section, .function = function });
	}
}

static void take_cold(struct planner *planner, const struct zone *last)
{
	const struct release *release = planner->release;
	const GArray *sections = release->link_map->sections;

	for (guint i = 0; i < sections->len; i++) {
		const struct input_section *section = link_map_section(sections, i);
		guint count = COUNT_UP_TO(release->functions, struct release_function,
					  section->address + section->size - 1);
		const struct release_function *function =
			count ? release_function(release, count - 1) : NULL;
		struct zone *zone = zone_of(planner, section);

		if (zone >= last)
			break;
		take(planner, &zone->groups[GROUP_COLD],
		     (struct move){ .section = section,
				    .function = function && function->section == section ?
							function :
							NULL });
	}
}

static void add_group(GArray *plan, const GArray *moves)
{
	uint32_t group = plan->len ? move_at(plan, plan->len - 1)->group + 1 : 0;

	for (guint i = 0; moves && i < moves->len; i++) {
		move_at(moves, i)->group = group;
		g_array_append_vals(plan, move_at(moves, i), 1);
	}
}

static GArray *join_zones(struct planner *planner)
{
	GArray *plan = g_array_new(false, false, sizeof(struct move));
	struct zone *first = planner->zones, *last = first, *busiest = first;

	for (struct zone *zone = first; zone <= first + planner->markers->len; zone++) {
		last = zone->groups[GROUP_HOT] ? zone : last;
		busiest = zone->hot_bytes > busiest->hot_bytes ? zone : busiest;
	}
	take_cold(planner, last);
	for (const struct zone *zone = first; zone <= last; zone++) {
		for (size_t i = 0; i < GROUPS; i++)
			add_group(plan, zone->groups[zone < busiest ? GROUPS - 1 - i : i]);
		add_group(plan, zone < last ? zone->end : NULL);
	}
	return plan;
}

GArray *plan_moves(const struct arrangement *arrangement, const GArray *markers)
{
	const struct fit_units *units = arrangement->units;
	const GArray *sequence = arrangement->sequence;
	g_autofree struct zone *zones = g_new0(struct zone, markers->len + 1);
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	struct planner planner = { units->fit->release, markers, zones, taken };
	GArray *plan;

	take_markers(&planner);
	for (guint i = 0; i < units->all->len; i++)
		take_unit(&planner,
			  fit_unit_at(units,
				      i < sequence->len ? g_array_index(sequence, uint32_t, i) : i),
			  i < sequence->len);
	for (size_t tier = 0; tier < LIKELY_TIERS; tier++)
		take_likely(&planner, arrangement->likely[tier], tier);
	plan = join_zones(&planner);
	for (guint i = 0; i <= markers->len; i++) {
		for (size_t group = 0; group < GROUPS; group++)
			g_clear_pointer(&zones[i].groups[group], g_array_unref);
		g_clear_pointer(&zones[i].end, g_array_unref);
	}
	return plan;
}
