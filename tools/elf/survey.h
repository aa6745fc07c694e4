/* SPDX-License-Identifier: MIT */
/* Where control can enter a module's code, and what leads to each of its functions. */
#pragma once

#include "elf/entries.h"

struct survey {
	struct machine_code *code;
	GArray *entries;
	GArray *mentions; /* of entries, by the code that makes them */

	/* Bitsets of the code's bytes. */
	uint64_t *starts, *heads; /* an entry's first byte, and all that a jump may cover */
	uint64_t *landings; /* entered from another function, from afar, or through data */
	uint64_t *loops; /* among the heads: a short jump in the same function leads there */
	uint64_t *restarts; /* starts that the same function may lead back to in any other way */
	uint64_t *stored; /* starts whose address is in data */
};

/* `files` are those of one build, the module first. `symbols` is NULL if it is stripped. */
struct survey *survey_new(const GPtrArray *files, const struct symbol_table *symbols);
void survey_free(struct survey *survey);
typedef struct survey Survey;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Whether a bitset has any byte from `start` up to `end`. */
bool survey_has_any(const struct survey *survey, const uint64_t *bytes, uint64_t start,
		    uint64_t end);

/* If the first entry runs, the second may. */
struct lead {
	uint32_t from; /* NONE if its address is in data, so that any may call it */
	uint32_t to;
};

/* The leads to the entries that are left, by `from`. */
GArray *survey_leads(const struct survey *survey);

/* A call or jump that names an entry other than its own. A few are bytes that only look like one.
 */
struct transfer {
	uint64_t address; /* of its operand */
	uint32_t to;
	bool is_call;
};

/* By address. */
GArray *survey_transfers(const struct survey *survey);

/*
 * The same, but only those that are real, to the entries in a bitset. It takes out of that the
 * ones that have any other way in: an address, a short jump, or code that is left untouched.
 */
GArray *survey_ways_in(const struct survey *survey, uint64_t *entries);
