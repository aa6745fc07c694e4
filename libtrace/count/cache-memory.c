/* SPDX-License-Identifier: MIT */
#include "count/cache-memory.h"

#include <sys/mman.h>

#include "sys/process.h"

#define MAX_UNOWNED_CACHES 256 /* a sandbox cannot see that a thread has died */
#define CACHE_MAPPING(slots) \
	((CALL_CACHE_BYTES(slots) + MAX_PAGE_SIZE - 1) & -(size_t)MAX_PAGE_SIZE)

static char *spare_caches;
static uint32_t spare_count, spares_taken, unowned_caches;

static void *map_caches(size_t count, uint32_t slots)
{
	size_t size = count * CACHE_MAPPING(slots);
	void *start = process_map(size);

	if (start && !process_is_sandboxed() && madvise(start, size, MADV_WIPEONFORK)) {
		munmap(start, size);
		return NULL;
	}
	return start;
}

void cache_memory_keep_spare(uint32_t count)
{
	if (load(&spare_caches))
		return;
	spare_count = count;
	store(&spare_caches, map_caches(count, CALL_CACHE_MAX_SLOTS));
}

struct call_cache *cache_memory_take(uint32_t slots)
{
	struct call_cache *cache = NULL;
	uint32_t index;

	if (process_may_use_files()) {
		if (!process_is_sandboxed() || slots == CALL_CACHE_MAX_SLOTS ||
		    fetch_add(&unowned_caches, 1) < MAX_UNOWNED_CACHES)
			cache = map_caches(1, slots);
	} else if (spare_caches && (index = fetch_add(&spares_taken, 1)) < spare_count) {
		slots = CALL_CACHE_MAX_SLOTS;
		cache = (void *)(spare_caches + index * CACHE_MAPPING(slots));
	}
	if (cache)
		cache->slot_count = slots;
	return cache;
}
