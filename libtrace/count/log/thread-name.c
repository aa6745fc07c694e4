/* SPDX-License-Identifier: MIT */
#include "count/log/thread-name.h"

#include "count/log/log.h"

/* A fork inherits this, as it does the name. */
static THREAD_LOCAL char own_name[THREAD_NAME_BYTES];

/* Static TLS lies at the same distance from each thread's descriptor. */
static void *variable_of(pthread_t thread, void *own)
{
	return (void *)((uintptr_t)own - (uintptr_t)pthread_self() + (uintptr_t)thread);
}

static void copy_name(char *to, const char *from)
{
	char letter = ' ';

	for (size_t i = 0; i < THREAD_NAME_BYTES - 1; i++) {
		letter = letter ? load(&from[i]) : letter;
		store(&to[i], letter);
	}
}

void thread_name_note(pthread_t thread, const char *name)
{
	struct call_cache **cache = variable_of(thread, &this_thread.cache);
	uint32_t chunk;

	copy_name(variable_of(thread, own_name), name);
	/* Pairs with the exchange in open_chunk(): we see the new chunk, or it sees the name. */
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	chunk = load(&load(cache)->log.chunk);
	if (chunk)
		copy_name(chunk_at(chunk)->name, name);
}

void thread_name_copy(struct chunk *chunk)
{
	if (load(&own_name[0]))
		copy_name(chunk->name, own_name);
}
