/* SPDX-License-Identifier: MIT */
/* The events of some chunks, in the form that a stored block has them. */
#pragma once

#include <glib.h>

#include "log/format.h"

struct phrases {
	struct phrase *distinct;
	uint16_t *sequence;
	uint8_t *steps; /* NULL without times */
	uint32_t distinct_count, length;
	size_t step_bytes;
	uint16_t *latest; /* by hash; it may be wrong or stale */
};

void phrases_init(struct phrases *phrases, bool timed);
void phrases_clear(struct phrases *phrases);

/* They must not be full. */
void phrases_add_chunk(struct phrases *phrases, const uint32_t *words);
bool phrases_are_full(const struct phrases *phrases);
void phrases_empty(struct phrases *phrases);
