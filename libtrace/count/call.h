/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/base.h"

/* One entry to a function, as a hook sees it. */
struct call {
	uintptr_t function; /* its address, or one of the values below */
	uintptr_t caller; /* the return address of the code that called the hook */
	uintptr_t site; /* the hook's own return address */
	uintptr_t stack; /* where that lies; only the log needs it */
};

#define CALL_BY_SITE 0 /* the function is whichever holds the site */
#define CALL_BY_ID UINTPTR_MAX /* the site is a registered ID */
#define CALL_BY_JUMP 1 /* no entry, but a longjmp of the stack pointer from `site` to `stack` */

/*
 * To join a function's address to a site or a distance in one word. It sets functions
 * farther apart than any two of those, and fits in an instruction.
 */
#define FUNCTION_FACTOR 0x5bd1e998

/* IDs are often aligned pointers, so the caller's place serves to stir the hash. */
static inline struct call call_by_id(uintptr_t id)
{
	return (struct call){ CALL_BY_ID, id >> 3, id, 0 };
}

/* What the Function*Naked stubs pass on to clients. */
struct call_details {
	void *data, *frame, *values;
};
