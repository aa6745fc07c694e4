/* SPDX-License-Identifier: MIT */
/*
 * A linked file has no trace of its input sections. But .eh_frame still has the
 * functions in the order of the inputs. If a link took the code that ran out of
 * that order, then whatever came along with it, still its neighbour in both
 * orders, was in its section.
 */
#include "fit/indivisible.h"

#include "fit/fitting.h"

#define GROUPS_OF_A_PLAIN_LINK 4 /* .text.unlikely, .text.startup and the like */
#define LEAST_LEFT_BEHIND 0.1

/* Where a release function was among the inputs. */
struct position {
	uint64_t family;
	uint32_t rank; /* in its family, from 1; 0 if that is not known */
};

/* Returns the largest family. */
static uint64_t read_positions(const struct release *release, struct position *positions)
{
	g_autoptr(GHashTable) sizes = g_hash_table_new(g_int64_hash, g_int64_equal);
	struct position last = { 0, 0 };

	for (guint i = 0; i < release->frames->len; i++) {
		struct frame_entry *frame = &g_array_index(release->frames, struct frame_entry, i);
		uint32_t index = release_function_at(release, frame->address);
		uint32_t rank = GPOINTER_TO_UINT(g_hash_table_lookup(sizes, &frame->family)) + 1;

		if (index == NONE || positions[index].rank)
			continue;
		g_hash_table_insert(sizes, &frame->family, GUINT_TO_POINTER(rank));
		positions[index] = (struct position){ frame->family, rank };
		last = rank > last.rank ? positions[index] : last;
	}
	return last.family;
}

/*
 * Whether cold code that came before the hot among the inputs now lies behind it.
 * The first half of the hot release functions is no guide, since a plain link puts main and
 * the constructors first too. The last tenth may be strays.
 */
static bool was_ordered(const struct fit *fit, const struct position *positions, uint64_t family)
{
	guint count = fit->release->functions->len, earlier = 0, left_behind = 0;
	g_autoptr(GArray) hot = g_array_new(false, false, sizeof(uint32_t));
	uint32_t latest = 0, end = 0;

	for (uint32_t i = 0; i < count; i++)
		if (positions[i].rank && positions[i].family == family && fit_needs(fit, i))
			g_array_append_val(hot, i);
	for (guint i = hot->len / 2; i < hot->len - hot->len / 10; i++) {
		end = g_array_index(hot, uint32_t, i);
		latest = MAX(latest, positions[end].rank);
	}
	for (uint32_t i = 0; i < count; i++) {
		if (!positions[i].rank || positions[i].family != family ||
		    positions[i].rank > latest || fit_needs(fit, i))
			continue;
		earlier++;
		left_behind += i > end;
	}
	return left_behind > LEAST_LEFT_BEHIND * earlier;
}

/* The start of the longest stretch with no hot code. What lies beyond was not moved. */
static uint32_t start_of_remainder(const struct fit *fit)
{
	uint32_t start = 0, best = 0, longest = 0;

	for (uint32_t i = 0; i < fit->release->functions->len; i++) {
		if (fit_needs(fit, i)) {
			start = i + 1;
		} else if (i + 1 - start > longest) {
			longest = i + 1 - start;
			best = start;
		}
	}
	return best;
}

/* Where the entries cannot tell, a cold function amid moved code must have come with some. */
static bool were_neighbours(const struct fit *fit, const struct position *positions, uint32_t index)
{
	struct position a = positions[index - 1], b = positions[index];

	if (a.rank && b.rank && a.family == b.family)
		return b.rank == a.rank + 1;
	return !fit_needs(fit, index) || !fit_needs(fit, index - 1);
}

static bool is_foreign(const struct release_function *function)
{
	return function->is_assembly ||
	       (function->section && g_str_has_suffix(function->section->object, ")"));
}

void indivisible_mark(const struct fit *fit)
{
	const struct release *release = fit->release;
	g_autofree struct position *positions = g_new0(struct position, release->functions->len);
	bool is_ordered = was_ordered(fit, positions, read_positions(release, positions));
	bool is_excused = is_ordered || !fit_lacks_function_sections(fit);
	uint32_t remainder = is_ordered ? start_of_remainder(fit) : 0;

	for (uint32_t i = 1; i < release->functions->len; i++) {
		struct release_function *function = release_function(release, i),
					*previous = function - 1;

		if (!release->link_map && function->output_section == previous->output_section)
			function->joins_previous =
				function->is_described || previous->is_described ?
					function->unit_start == previous->unit_start :
					i < remainder && were_neighbours(fit, positions, i);
		function->joins_previous &= is_excused || is_foreign(function);
	}
}

bool inputs_were_rearranged(const struct fit *fit)
{
	g_autofree struct position *positions =
		g_new0(struct position, fit->release->functions->len);
	uint64_t family = read_positions(fit->release, positions);
	guint hot = 0, steps_back = 0, last = 0;

	for (uint32_t i = 0; i < fit->release->functions->len; i++) {
		if (!positions[i].rank || positions[i].family != family || !fit_needs(fit, i))
			continue;
		hot++;
		steps_back += positions[i].rank < last;
		last = positions[i].rank;
	}
	return steps_back > MAX(GROUPS_OF_A_PLAIN_LINK, hot / 100) ||
	       was_ordered(fit, positions, family);
}
