/* SPDX-License-Identifier: MIT */
/* What ordering would do to a binary, as the web page shows it. */
#pragma once

#include "elf/sizes.h"
#include "layout/pages.h"

enum side { BEFORE, AFTER, SIDES };

/* Machine code that ran. */
struct moved_code {
	const char *symbol; /* NULL for the PLT, .init and .fini */
	uint32_t unit; /* its bit in a need; NONE if every run needs it */
	uint64_t size, address[SIDES];
	const struct function *recorded; /* what shows that it ran, or NULL */
};

struct code_page {
	uint64_t number; /* its address over PAGE_BYTES */
	double chance[SIDES]; /* that a run executes it */
};

struct relinking {
	const char *binary, *strategy;
	GPtrArray *commands; /* for a shell: how to do it */
	GPtrArray *notes, *warnings;
	guint run_count; /* of which the footprints are the mean */
	struct footprint footprints[SIDES];
	struct footprint unseen; /* the forecast for new work; zeros if there is none */
	struct image_sizes sizes;
	uint64_t packing_saves; /* bytes of its relocations */
	GArray *code;
	GArray *pages; /* all that hold code, by number */
	const char **fates; /* in words, by function; NULL for one that is not the binary's */

	const struct workload *workload;
	GArray *extents[SIDES];
	const uint32_t *recorded_of; /* by function, or NONE */
	uint32_t recorded_count;
	const GArray *carriers;
};

/* Fills in the extents and the pages' chances, once all the rest is there. */
void relinking_weigh_pages(struct relinking *relinking);

/* Whether the run had any function of the binary. */
bool relinking_has_run(const struct relinking *relinking, const struct run *run);

/* A run, looked up once for the many parts of it that are asked about. */
struct relinked_run {
	uint32_t length;
	uint32_t *recorded; /* by position in its order, or NONE */
	uint64_t *has_recorded; /* a bitset */
};

void relinked_run_init(struct relinked_run *relinked, const struct relinking *relinking,
		       const struct run *run);
void relinked_run_clear(struct relinked_run *relinked);
typedef struct relinked_run RelinkedRun;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RelinkedRun, relinked_run_clear)

/* The pages that a part of a run needs. `members` is a bitset of positions in its order. */
void relinking_predict(const struct relinking *relinking, const struct relinked_run *run,
		       const uint64_t *members, bool is_start, double pages[SIDES]);
