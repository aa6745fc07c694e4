/* SPDX-License-Identifier: MIT */
#include "count/call-cache.h"

#include <string.h>

#include "sys/process.h"

#define FIRST_SIZE 256
#define SLOTS_PER_FILL 4 /* a sparse table makes collisions between busy calls rare */
#define WAYS 4

struct call_cache call_cache_placeholder;
THREAD_LOCAL struct this_thread this_thread = { .cache = &call_cache_placeholder };

static void move_to_front(struct call_cache *cache, uint32_t first, uint32_t from,
			  struct counter *counter)
{
	if (!first) {
		store(call_cache_slot(cache, from), counter);
		return;
	}
	store(call_cache_slot(cache, from), load(call_cache_slot(cache, first)));
	store(call_cache_slot(cache, first), counter);
}

struct counter *call_cache_search(struct call_cache *cache, const struct call *call)
{
	uint32_t mask = load(&cache->mask), first = call_hash(call) & mask;

	for (uint32_t way = 0; mask && way < WAYS; way++) {
		struct counter *counter = load(call_cache_slot(cache, first ^ way));

		if (!counter_matches(counter, call))
			continue;
		if (way && first != way)
			move_to_front(cache, first, first ^ way, counter);
		return counter;
	}
	return NULL;
}

bool call_cache_is_crowded(const struct call_cache *cache)
{
	return cache->fills >= cache->size / SLOTS_PER_FILL;
}

bool call_cache_enable(struct call_cache *cache)
{
	uint32_t size = cache->size ? cache->size : FIRST_SIZE;

	if (!process_addresses_are_stable())
		return false;
	if (load(&cache->mask)) {
		if (!call_cache_is_crowded(cache) || size >= cache->slot_count)
			return true;
		size *= CALL_CACHE_GROWTH;
	}
	store(&cache->mask, 0);
	memset(call_cache_slot(cache, 0), 0, size * sizeof(struct counter *));
	cache->size = size;
	cache->fills = 0;
	store(&cache->mask, size - 1);
	full_barrier(); /* pairs with the increment of process.unloading in dlclose */
	if (process_addresses_are_stable())
		return true;
	store(&cache->mask, 0);
	return false;
}

void call_cache_insert(struct call_cache *cache, const struct call *call, struct counter *counter)
{
	uint32_t mask = load(&cache->mask), first = call_hash(call) & mask;
	uint32_t victim = first ^ (1 + cache->fills % (WAYS - 1));

	if (!mask || call_cache_search(cache, call))
		return;
	for (uint32_t way = WAYS; way--;)
		if (first != way && !load(call_cache_slot(cache, first ^ way)))
			victim = first ^ way;
	move_to_front(cache, first, victim ? victim : first, counter);
	cache->fills++;
}
