/* SPDX-License-Identifier: MIT */
/* From a fit to the units that a linker can move. */
#pragma once

#include "fit/model.h"

struct fit_unit {
	GArray *functions; /* all that move with it, by address */
	uint32_t leader; /* the release function that names it */
	const char *section, *object; /* from a link map; the object only if the section needs it */
	GPtrArray *bystanders; /* the sources of namesakes that can stay behind, up to a NULL */
};

/* Linkers move all the functions that have one name, unless they are told more. */
enum telling {
	TELL_BY_NAME,
	TELL_BY_FILE, /* the link map's objects, or else the sources of those that did not run */
	TELL_APART, /* as `hotorder link` does, which has a map and even the temporary objects */
};

struct fit_units {
	const struct fit *fit;
	enum telling telling;
	uint32_t hot_passengers; /* functions that ran, and move only with another of their name */
	struct workload *workload; /* of the units that ran */
	GArray *all; /* the workload's, then the spares in their order */
	uint32_t *unit_of; /* by release function; NONE if it is not moved */
	uint32_t *bit_of; /* by release function: its own piece's in a need, or else its unit's */
	GArray *carriers; /* of those bits */
	uint64_t *offsets; /* by release function, in its unit */
	GHashTable *split; /* the symbols that have a cold part */
};

struct fit_units *fit_units_new(const struct fit *fit, enum telling telling);

/* Whether much of the code that ran moves only with other functions of its name. */
static inline bool fit_units_are_crowded(const struct fit_units *units)
{
	return 10 * units->hot_passengers > units->workload->units->len;
}

void fit_units_free(struct fit_units *units);
typedef struct fit_units FitUnits;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FitUnits, fit_units_free)

static inline struct fit_unit *fit_unit_at(const struct fit_units *units, size_t index)
{
	return &g_array_index(units->all, struct fit_unit, index);
}
