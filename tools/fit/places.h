/* SPDX-License-Identifier: MIT */
/* Where a release's code lies, or would lie in an order, and the pages that this needs. */
#pragma once

#include "fit/units.h"
#include "layout/pages.h"

struct places {
	uint64_t *addresses; /* by release function */
	GArray *fixed_code;
};

typedef struct places Places;

void places_as_linked(struct places *places, const struct release *release);

/* With `fini_first`, .fini is linked ahead of the order. Returns where the order ends. */
uint64_t places_in_order(struct places *places, const struct fit_units *units, const GArray *order,
			 bool fini_first);
void places_clear(struct places *places);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Places, places_clear)

/* The code that ran, by the units that need it. */
GArray *places_extents(const struct places *places, const struct fit_units *units);

struct footprint places_footprint(const struct places *places, const struct fit_units *units);

/* For the binary as it is if order is NULL, or else for one that is linked in that order. */
struct footprint fit_units_predict(const struct fit_units *units, const GArray *order,
				   bool fini_first);
