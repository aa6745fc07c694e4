/* SPDX-License-Identifier: MIT */
#include "base/arena.h"

#define CHUNK_BYTES (16 << 10)

void *arena_take(struct arena *arena, size_t size)
{
	size += -size % sizeof(guint64);
	if (size > arena->room) {
		arena->room = MAX(size, CHUNK_BYTES);
		arena->next = g_malloc(arena->room);
		arena->chunks = g_slist_prepend(arena->chunks, arena->next);
	}
	arena->room -= size;
	arena->next += size;
	return arena->next - size;
}

void arena_clear(struct arena *arena)
{
	g_slist_free_full(arena->chunks, g_free);
	*arena = (struct arena){ 0 };
}
