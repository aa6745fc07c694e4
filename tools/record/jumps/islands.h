/* SPDX-License-Identifier: MIT */
/* Finding room for a jump in the padding near a function that has room only for a short one. */
#pragma once

#include "elf/survey.h"

struct islands {
	const struct survey *survey;
	GHashTable *used; /* by a gap's offset in the code: how many of its bytes are taken */
};

/* Takes a place that a short jump at this address, in this entry, can reach. Returns 0 if there is
 * none. */
uint64_t islands_take(struct islands *islands, uint32_t entry, uint64_t hop);

/* Its bytes. */
const uint8_t *islands_bytes(const struct islands *islands, uint64_t island);
