/* SPDX-License-Identifier: MIT */
/*
 * A thread's way from a call to its counter, in one probe.
 *
 * A slot may be wrong. A counter carries its own key, so a signal handler may
 * rearrange the table at any instruction without misleading the code that it
 * interrupted. Only the owning thread writes slots.
 *
 * A mask of 0 turns the table off, since slot 0 stays empty. Another thread
 * does that for dlclose, and the kernel does it for fork, by wiping the table.
 */
#pragma once

#include "count/call.h"
#include "count/log/writer.h"
#include "record-format.h"

/* mlockall and ulimit -v charge the program for a table's whole size, so it starts small. */
#define CALL_CACHE_FIRST_SLOTS 4096
#define CALL_CACHE_MAX_SLOTS 65536
#define CALL_CACHE_GROWTH 4

struct call_cache {
	uint32_t mask;
	uint32_t counter_set; /* from 1; 0 if the thread has none yet in this process */
	uint32_t size; /* of the part in use */
	uint32_t fills; /* since the table was last emptied */
	uint32_t slot_count;
	struct log_writer log;
	struct counter *slots[1]; /* one of those two numbers, except in the placeholder */
};

#define CALL_CACHE_BYTES(slots) (sizeof(struct call_cache) + ((slots)-1) * sizeof(struct counter *))

extern struct call_cache call_cache_placeholder HIDDEN;

/* Compilers merge the hook calls of two inlined bodies, so the site alone is not enough. */
static inline uint64_t call_key(const struct call *call)
{
	return call->site + (uint64_t)call->function * FUNCTION_FACTOR;
}

static inline uint32_t call_hash(const struct call *call)
{
	return (uint32_t)(call->site * 9 + call->caller);
}

static inline struct counter **call_cache_slot(struct call_cache *cache, uint32_t index)
{
	return (struct counter **)((uintptr_t)cache + offsetof(struct call_cache, slots) +
				   (uintptr_t)index * sizeof(struct counter *));
}

static inline bool counter_matches(const struct counter *counter, const struct call *call)
{
	return likely(counter) && likely(counter->key == call_key(call)) &&
	       likely(counter->caller == call->caller);
}

/* A signal handler may count on the same counter, so no instruction may hold a stale copy. */
static inline void counter_increment(struct counter *counter)
{
#if defined(__x86_64__)
	__asm__ volatile("incq %0" : "+m"(counter->calls));
#elif defined(__i386__)
	__asm__ volatile("addl $1, (%1); adcl $0, 4(%1)"
			 : "+m"(counter->calls)
			 : "r"(&counter->calls));
#else
	__atomic_fetch_add(&counter->calls, 1, __ATOMIC_RELAXED);
#endif
}

/* Looks in the slots beside the first, and moves what it finds to the front. */
struct counter *call_cache_search(struct call_cache *cache, const struct call *call);

/* Turns the table on if need be. Returns false if addresses cannot be cached now. */
bool call_cache_enable(struct call_cache *cache);
bool call_cache_is_crowded(const struct call_cache *cache);
void call_cache_insert(struct call_cache *cache, const struct call *call, struct counter *counter);
