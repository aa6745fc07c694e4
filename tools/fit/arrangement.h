/* SPDX-License-Identifier: MIT */
/* The whole order for a release: the code that ran, the spares, the likely code, and the rest. */
#pragma once

#include "fit/places.h"
#include "layout/kinds.h"
#include "layout/likely.h"
#include "layout/strategy.h"

struct arrangement {
	struct fit_units *units;
	const struct strategy *strategy;
	GArray *sequence; /* of the units that ran */
	GArray *likely[LIKELY_TIERS]; /* of release functions that are in no unit, in link order */

	struct code_graph graph;
	struct kinds kinds;
	const struct tier_sizes *sizes;
};

typedef struct arrangement Arrangement;

void arrangement_make(struct arrangement *arrangement, const struct fit *fit,
		      const struct strategy *strategy, enum telling telling);
void arrangement_clear(struct arrangement *arrangement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arrangement, arrangement_clear)

/* Where it puts every function. */
void arrangement_place(const struct arrangement *arrangement, struct places *places);

/*
 * What new work of the recorded kinds will need: the mean over the kinds, each under an
 * order that was made without it. Fails with fewer than two kinds.
 */
bool arrangement_forecast(const struct arrangement *arrangement, struct footprint *unseen);

/* The same had there been half as many kinds. Fails with fewer than three. */
bool arrangement_forecast_half(const struct arrangement *arrangement, struct footprint *unseen);
