/* SPDX-License-Identifier: MIT */
/* Where a binary has gathered the code that ran, and why some of it is elsewhere. */
#pragma once

#include "fit/units.h"

enum stray_cause {
	STRAY_NOT_LINKED, /* it could have moved, and little did */
	STRAY_NOT_LINKED_OR_SHARED, /* the same, with neither DWARF nor a map to tell */
	STRAY_SHARED_SECTION,
	STRAY_SAME_NAMES,
	STRAY_FOREIGN_CODE, /* from an archive or assembly */
	STRAY_OTHER_OUTPUT, /* the linker keeps its kind of code apart */
	STRAY_OWN_OUTPUT, /* the linker has made an output section of it */
	STRAY_NOT_LISTED, /* it could have moved, and the rest did */
	STRAY_CAUSE_COUNT,
};

struct strays {
	uint64_t start, end; /* of the hot range */
	uint32_t gathered, total; /* the release functions that ran: in that range, and in all */
	GPtrArray *symbols[STRAY_CAUSE_COUNT]; /* the weightiest first */
};

void strays_find(struct strays *strays, const struct fit_units *units);
void strays_clear(struct strays *strays);
