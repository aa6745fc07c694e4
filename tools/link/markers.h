/* SPDX-License-Identifier: MIT */
/*
 * A marker is a label by which a program finds a range of its own code, as from
 * text_begin to etext. Markers cut the code into zones, and no function may leave its own.
 */
#pragma once

#include "elf/outline.h"
#include "fit/model.h"

/* The labels that may be markers, for the link map to find the owners of. Each has its index. */
GArray *markers_candidates(const struct outline *outline);

/* By address. The release has its link map. */
GArray *markers_choose(const GArray *candidates, const struct outline *outline,
		       const struct fit *fit);

static inline const struct map_label *marker_at(const GArray *markers, size_t index)
{
	return &g_array_index(markers, struct map_label, index);
}

/* The input sections that may hold it, which must keep their place. None if the linker made it. */
GPtrArray *marker_anchors(const struct map_label *marker, const struct link_map *map);

/* Whether it is the linker's own mark for the end of all code. */
bool marker_is_end_of_text(const struct map_label *marker);

/* Whether there is any but the end of the text. */
bool markers_has_own(const GArray *markers);
