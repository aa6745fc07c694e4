/* SPDX-License-Identifier: MIT */
/* The recorded functions as source functions, which can be looked up by any build's names. */
#pragma once

#include "layout/workload.h"

struct recorded_function {
	const struct function *function; /* the first of those that it stands for */
	uint64_t calls, hits, first; /* counts are 0 where absent */
	uint32_t namesake; /* the next with its key and its file's base name, or NONE */
	uint32_t local_namesake; /* the next local one with its key, or NONE */
	uint32_t line_mate; /* the first that is declared on its line, or NONE */
	bool shares_line; /* as the instances of a template do */
	bool borrowed; /* it was recorded only in other modules than the binary's own */
	bool exact; /* it was recorded as machine code, and the binary has that very symbol */
	bool ran_as_code; /* in any run, whatever instrumented runs had it too */
	int best_scores[2]; /* of the matches so far, by is_declared */
};

struct recorded_functions {
	GArray *all;
	guint exact_count;
	uint32_t *of_function; /* by index in the profile; NONE if it is left out */
	GHashTable *source_files[2]; /* the base names that the binary knows, by is_declared */

	GHashTable *by_file, *globals, *locals, *by_line;
	struct string_pool pool;
};

/* A function as the binary names it. */
struct wanted {
	const char *symbol;
	const char *file; /* or NULL */
	bool is_declared; /* the file is DWARF's, not that of the symbol table */
	bool is_local; /* as DWARF tells: linkers make global symbols local too */
};

struct match {
	uint32_t recorded;
	int score;
	bool is_declared;
};

void recorded_init(struct recorded_functions *recorded_functions, const struct profile *profile);
void recorded_clear(struct recorded_functions *recorded_functions);

/* Add the binary's own modules first. symbols is the set of the binary's. */
void recorded_add_module(struct recorded_functions *recorded_functions,
			 const struct profile *profile, const struct module *module, bool borrowed,
			 GHashTable *symbols);
void recorded_add_source_file(struct recorded_functions *recorded_functions, const char *path,
			      bool is_declared);

/* Appends the recorded functions that it may be. */
void recorded_match(struct recorded_functions *recorded_functions, const struct wanted *wanted,
		    GArray *matches);

/* The first C++ recorded function that is declared there, or NONE. */
uint32_t recorded_on_line(const struct recorded_functions *recorded_functions, const char *file,
			  uint32_t line);

static inline struct recorded_function *
recorded_at(const struct recorded_functions *recorded_functions, uint32_t index)
{
	return &g_array_index(recorded_functions->all, struct recorded_function, index);
}

/* Whether, once all the matches are made, no namesake in another file has a better claim. */
static inline bool match_is_best(const struct recorded_functions *recorded_functions,
				 const struct match *match)
{
	return match->score ==
	       recorded_at(recorded_functions, match->recorded)->best_scores[match->is_declared];
}

/* For saying how much of a profile something is: each doubling of the calls in a hit adds one. */
double recorded_weight(const struct recorded_function *recorded);
