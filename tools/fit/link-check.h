/* SPDX-License-Identifier: MIT */
/* Whether a binary has the code that ran in one place, and why some of it is elsewhere. */
#pragma once

#include "fit/fit.h"

enum cause {
	CAUSE_NOT_LINKED, /* it could have moved, and little did */
	CAUSE_NOT_LINKED_OR_SHARED, /* the same, with neither DWARF nor a map to tell */
	CAUSE_SHARED_SECTION,
	CAUSE_FOREIGN_CODE, /* from an archive or assembly */
	CAUSE_OWN_SECTION, /* the source names its section */
	CAUSE_NOT_LISTED, /* it could have moved, and the rest did */
	CAUSE_COUNT,
};

struct link_check {
	uint64_t start, end; /* of the hot range */
	uint32_t placed, misplaced; /* routines that ran */
	double placed_weight, misplaced_weight;
	struct {
		double weight;
		GPtrArray *symbols; /* the weightiest first */
	} causes[CAUSE_COUNT];
};

typedef struct link_check LinkCheck;

void link_check_run(struct link_check *check, const struct fit *fit);
void link_check_clear(struct link_check *check);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LinkCheck, link_check_clear)
