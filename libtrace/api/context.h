/* SPDX-License-Identifier: MIT */
/*
 * Whether a thread is in the hook, in a callback or in neither.
 *
 * A flag would stick when a signal handler jumps out. So a guard lives on the
 * stack, and the thread keeps its address, which can be seen to be stale.
 * Counting never looks at this.
 */
#pragma once

#include "hotorder.h"
#include "sys/base.h"

struct guard {
	volatile uintptr_t cookie;
	struct guard *outer;
	enum hotorder_context kind;
};

void guard_enter(struct guard *guard, enum hotorder_context kind);
void guard_leave(struct guard *guard);
bool context_is(enum hotorder_context kind);

/* The start of an API call that is safe up to this context. Starts the run if need be. */
int api_begin(enum hotorder_context safe_up_to);

/* Waits, for about a second at most, until none of these bits is set. */
bool api_wait_until_clear(const uint32_t *word, uint32_t bits);
