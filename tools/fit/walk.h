/* SPDX-License-Identifier: MIT */
/* The state of the replay of recorded calls on a release. */
#pragma once

#include "fit/graph.h"

#define HOOK_BYTES UINT64_C(96) /* what instrumenting adds to a function */

struct trace {
	GArray *copies; /* the release functions that have its name; NULL if none */
	uint32_t holder; /* a release function that ran with its code, or NONE */
	uint32_t holder_count;
	GArray *strangers; /* the unrecorded release functions that have it inlined */
};

struct notes {
	uint64_t room_used; /* for the functions that are presumed to be inlined in it */
	bool is_called; /* by a release function that ran, though perhaps not on that path */
	bool is_called_blindly; /* by one without DWARF, so from any of the bodies inlined there */
	bool calls_strangers; /* it calls a release function that is not in the profile */
	bool hides_callee; /* there is no trace of a function that it called */
};

struct walk {
	struct fit *fit;
	struct fit_graph graph;
	struct trace *traces; /* by recorded function */
	struct notes *notes; /* by release function */
	GArray *queue;
	GArray *sites;
};

static inline struct recorded_function *recorded_of(const struct walk *walk, uint32_t recorded)
{
	return recorded_at(&walk->fit->recorded_functions, recorded);
}

static inline const struct release_function *function_of(const struct walk *walk, uint32_t function)
{
	return release_function(walk->fit->release, function);
}

/* Replays the calls, as far as the release shows them. */
void walk_begin(struct walk *walk, struct fit *fit);

/* Gives the fit its weights and carriers, and frees the rest. */
void walk_end(struct walk *walk);

/* The recorded function's code is in this release function. */
void walk_hold(struct walk *walk, uint32_t recorded, uint32_t function, enum fate fate);

/* `function` ran for `recorded`, at least when `via` called that. Either of those may be NONE. */
void walk_mark(struct walk *walk, uint32_t function, uint32_t recorded, uint32_t via);

/* Follows the calls of the release functions that were marked. */
void walk_follow_queue(struct walk *walk);

/* Whether it is from a header, or a lambda, or had no code of its own even when instrumented. */
bool is_meant_to_be_inlined(const struct function_name *name);
