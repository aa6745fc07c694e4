/* SPDX-License-Identifier: MIT */
/* For the many small things that are freed together: they stay close, and go in one step. */
#pragma once

#include <glib.h>
#include <obstack.h>

#define obstack_chunk_alloc g_malloc
#define obstack_chunk_free g_free

/* glibc's macro aligns by adding to a null pointer, which UBSan would report. */
__attribute__((no_sanitize("pointer-overflow"))) static inline void *
obstack_take(struct obstack *memory, size_t size)
{
	return obstack_alloc(memory, size);
}
