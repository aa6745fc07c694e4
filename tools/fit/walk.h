/* SPDX-License-Identifier: MIT */
/* The state of the replay of recorded calls on a release. */
#pragma once

#include "fit/graph.h"

#define HOOK_BYTES UINT64_C(96) /* what instrumenting adds to a function */

struct trace {
	GArray *copies; /* the routines that have its name; NULL if none */
	uint32_t holder; /* a routine that ran with its code, or NONE */
	uint32_t holder_count;
	GArray *strangers; /* the routines that have it inlined and are not in the profile */
};

struct notes {
	uint64_t room_used; /* for the functions that are presumed to be inlined in it */
	bool is_called; /* by a routine that ran, though perhaps not on that path */
	bool is_called_blindly; /* by one without DWARF, so from any of the bodies inlined there */
	bool calls_strangers; /* it calls a routine that is not in the profile */
	bool hides_callee; /* there is no trace of a function that it called */
};

struct walk {
	struct fit *fit;
	struct fit_graph graph;
	struct trace *traces; /* by subject */
	struct notes *notes; /* by routine */
	GArray *queue;
	GArray *sites;
};

static inline struct subject *subject_of(const struct walk *walk, uint32_t subject)
{
	return subject_at(&walk->fit->subjects, subject);
}

static inline const struct routine *routine_of(const struct walk *walk, uint32_t routine)
{
	return release_routine(walk->fit->release, routine);
}

/* Replays the calls, as far as the release shows them. */
void walk_begin(struct walk *walk, struct fit *fit);

/* Gives the fit its weights and carriers, and frees the rest. */
void walk_end(struct walk *walk);

/* The subject's code is in this routine. */
void walk_hold(struct walk *walk, uint32_t subject, uint32_t routine, enum fate fate);

/* The routine ran for the subject, at least when `via` called that. Either may be NONE. */
void walk_mark(struct walk *walk, uint32_t routine, uint32_t subject, uint32_t via);

/* Follows the calls of the routines that were marked. */
void walk_follow_queue(struct walk *walk);

/* Whether it is from a header, or a lambda, or had no code of its own even when instrumented. */
bool is_meant_to_be_inlined(const struct function_name *name);
