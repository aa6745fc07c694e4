/* SPDX-License-Identifier: MIT */
/*
 * For the many small things that are freed together: they stay close, and go in one step.
 * An obstack will not do: libiberty brings its own functions, which do not fit glibc's header.
 */
#pragma once

#include <glib.h>

/* All zeros is an empty one. */
struct arena {
	GSList *chunks;
	char *next;
	size_t room;
};

/* The memory is not cleared, and is aligned for pointers and 64-bit numbers. */
void *arena_take(struct arena *arena, size_t size);
void arena_clear(struct arena *arena);
