/* SPDX-License-Identifier: MIT */
/* What a layout works on: pieces of code, and which of them are needed together. */
#pragma once

#include "base/extent.h"
#include "profile/profile.h"

/* Code that the linker moves as one. */
struct unit {
	uint64_t size, alignment;
	uint64_t calls, hits, first; /* as for a function, but 0 where a count is absent */
	bool in_every_run;
};

struct unit_call {
	uint32_t caller, callee;
	uint64_t count;
};

/* The units that one run or interval needs. */
struct need {
	double weight;
	uint64_t *units; /* a bitset */
	uint64_t work; /* of its run; see struct run */
	uint32_t run; /* among the workload's */
};

struct workload {
	GArray *units;
	GArray *calls; /* a pair may come more than once */
	GArray *runs, *intervals; /* of needs; only the weightiest intervals */
	/*
	 * Parts of units that can run without the rest. A need has bits for them after the
	 * units' last word, where the page model looks and strategies do not.
	 */
	uint32_t piece_count;
};

struct run_member {
	uint32_t position; /* in the run's order */
	uint32_t function; /* its index: reading that from the function would miss the cache */
};

/* The functions of one module in one run. */
struct run_part {
	uint32_t run;
	GArray *members;
};

/* A unit or piece is needed when `recorded` runs, in runs where `via`, unless NONE, runs too. */
struct carrier {
	uint32_t recorded, unit, via;
};

/* Gives numbers to a stretch of the profile's functions. Several may share one. */
struct carrying {
	uint32_t first_function;
	const uint32_t *recorded_of; /* by index, from first_function; NONE to leave one out */
	uint32_t recorded_count;
	GArray *carriers;
};

struct workload *workload_new(void);
void workload_free(struct workload *workload);
typedef struct workload Workload;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

static inline struct unit *workload_unit(const struct workload *workload, size_t index)
{
	return &g_array_index(workload->units, struct unit, index);
}

/* The bits of a need, which is also the bit that the next piece gets. */
static inline uint32_t workload_bits(const struct workload *workload)
{
	return (uint32_t)round_up(workload->units->len, 64) + workload->piece_count;
}

static inline uint64_t unit_room(const struct unit *unit)
{
	return round_up(MAX(unit->size, 1), unit->alignment);
}

/* Gives each module an array of its run_parts, so that its layout costs only its share. */
GHashTable *runs_by_module(const struct profile *profile);

/* Fills in the runs and intervals of these modules, once the units are there. */
void workload_add_needs(struct workload *workload, const struct profile *profile, GHashTable *runs,
			const GPtrArray *modules, const struct carrying *carrying);

/* One unit for each function of the modules that ran; those are added to `functions`. */
struct workload *workload_of_modules(const struct profile *profile, GHashTable *runs,
				     const GPtrArray *modules, GPtrArray *functions);
