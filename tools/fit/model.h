/* SPDX-License-Identifier: MIT */
/* A profile, fitted to a release: which release functions ran, and for which recorded ones. */
#pragma once

#include "elf/release.h"
#include "fit/recorded.h"

/* What became of a recorded function in the release, from the worst to the best. */
enum fate {
	FATE_MISSING,
	FATE_PRESUMED_INLINED, /* there is no trace of it, but its caller has room for it */
	FATE_INLINED,
	FATE_OWN_CODE,
};

enum verdict {
	VERDICT_COLD,
	VERDICT_SPARE, /* by the call edges it did not run, but they can be wrong */
	VERDICT_RAN,
};

struct fitted_function {
	uint32_t first_match, match_count; /* its stretch of the fit's matches */
	uint32_t line_mate; /* a recorded function on its line, of which it may be a copy */
	enum verdict verdict;
	uint64_t calls, hits, first;
	double weight; /* its share of its recorded functions' */
};

struct fit {
	const struct profile *profile;
	struct release *release;
	GPtrArray *modules; /* the binary's own, then the others that it may borrow from */
	struct recorded_functions recorded_functions;
	GArray *matches;
	struct fitted_function *functions;
	uint32_t *scope_nodes; /* by scope: what names it in the call graph, or NONE */
	enum fate *fates; /* by recorded function */
	GArray *carriers, *calls; /* as a workload's, with release functions for units */
};

static inline uint32_t fit_recorded(const struct fit *fit, const struct fitted_function *function,
				    size_t index)
{
	return g_array_index(fit->matches, struct match, function->first_match + index).recorded;
}

/* The profile may not know of the start-up code, but it always runs. */
static inline bool fit_needs(const struct fit *fit, uint32_t function)
{
	return fit->functions[function].verdict == VERDICT_RAN ||
	       release_function(fit->release, function)->is_startup_code;
}

/* Not so a function that could not be watched, and is only presumed to have run. */
static inline bool fit_saw(const struct fit *fit, uint32_t function)
{
	return fit->functions[function].verdict == VERDICT_RAN && fit->functions[function].hits;
}

/*
 * A node is a recorded function, or a line: gcc's DWARF has no symbol for a C++ function
 * that is local, so only its line is known, and a template has several there.
 */
static inline uint32_t fit_line_node(const struct fit *fit, uint32_t line_mate)
{
	return line_mate == NONE ? NONE : fit->recorded_functions.all->len + line_mate;
}
