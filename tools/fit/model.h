/* SPDX-License-Identifier: MIT */
/* A profile, fitted to a release binary: which of its routines ran, and for which functions. */
#pragma once

#include "elf/release.h"
#include "fit/subjects.h"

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

struct fitted_routine {
	uint32_t first_match, match_count; /* its stretch of the fit's matches */
	uint32_t line_mate; /* a subject on its line, if it has no match but may be one's copy */
	enum verdict verdict;
	uint64_t calls, hits, first;
	double weight; /* its share of its subjects' */
};

struct fit {
	const struct profile *profile;
	struct release *release;
	GPtrArray *modules; /* the binary's own, then the others that it may borrow from */
	struct subjects subjects;
	GArray *matches;
	struct fitted_routine *routines;
	uint32_t *scope_nodes; /* by scope: what names it in the call graph, or NONE */
	enum fate *fates; /* by subject */
	GArray *carriers, *calls; /* as a workload's, with routines for units */
};

static inline uint32_t fit_subject(const struct fit *fit, const struct fitted_routine *routine,
				   size_t index)
{
	return g_array_index(fit->matches, struct match, routine->first_match + index).subject;
}

/* The profile may not know of the start-up code, but it always runs. */
static inline bool fit_needs(const struct fit *fit, uint32_t routine)
{
	return fit->routines[routine].verdict == VERDICT_RAN ||
	       routine_is_startup_code(release_routine(fit->release, routine));
}

/*
 * A node is a subject, or a line: gcc's DWARF has no symbol for a C++ function
 * that is local, so only its line is known, and a template has several there.
 */
static inline uint32_t fit_line_node(const struct fit *fit, uint32_t line_mate)
{
	return line_mate == NONE ? NONE : fit->subjects.all->len + line_mate;
}
