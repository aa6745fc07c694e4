/* SPDX-License-Identifier: MIT */
#include "count/thread-counters.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "count/cache-memory.h"
#include "record/record.h"
#include "sys/process.h"
#include "sys/turn.h"

/* An owner is a PID namespace and a thread ID in it. 0 is one whose death we cannot see. */
#define OWNER(namespace, tid) ((uint64_t)(namespace) << 32 | (uint32_t)(tid))
#define OWNER_EXITING (UINT64_C(1) << 31)
#define OWNER_TID(owner) ((pid_t)((owner) & (OWNER_EXITING - 1)))

#define ADOPTION_PROBES 16

/* The last thread of this process, or of one before it, that had each set. */
static struct {
	struct call_cache *cache;
	shared64 owner;
} sets[MAX_COUNTER_SETS];
static uint32_t highest_set;

static THREAD_LOCAL bool has_no_set, has_tried_larger;
static THREAD_LOCAL uint32_t own_slots; /* never more than this_thread.cache has */

/*
 * A vfork child runs on its parent's TLS, so its death would not free a set
 * that it took. Only threads and forks made by libc have a robust list.
 */
static uint64_t own_identity(void)
{
	void *robust_list = NULL;
	size_t size;

	if (process_is_sandboxed() || syscall(SYS_get_robust_list, 0, &robust_list, &size) ||
	    !robust_list || !process_pid_namespace())
		return 0;
	return OWNER(process_pid_namespace(), gettid());
}

static bool is_dead(uint64_t owner, uint64_t self)
{
	return owner >> 32 == self >> 32 && checked(sched_getscheduler(OWNER_TID(owner))) == -ESRCH;
}

/* A few scattered probes keep the sets near the peak number of threads, at a fixed cost. */
static uint32_t adopt_set(uint64_t self)
{
	uint32_t count = thread_counters_sets_used();

	for (uint32_t probe = 0; self && probe < count && probe < ADOPTION_PROBES; probe++) {
		uint32_t index =
			count <= ADOPTION_PROBES ?
				probe :
				(uint32_t)(record_mix(record_mix(0, self), probe) >> 32) % count;
		uint64_t owner = load(&record.run->counter_set_owners[index]);

		if (is_dead(owner, self) &&
		    compare_swap(&record.run->counter_set_owners[index], owner, self))
			return index + 1;
	}
	return 0;
}

static uint32_t take_set(uint64_t self)
{
	uint32_t set = adopt_set(self);

	if (set || load(&record.run->counter_set_count) >= MAX_COUNTER_SETS)
		return set;
	set = fetch_add(&record.run->counter_set_count, 1) + 1;
	if (!set || set > MAX_COUNTER_SETS)
		return 0;
	store(&record.run->counter_set_owners[set - 1], self);
	return set;
}

/* The record's word that the set was free is not enough to take another thread's memory. */
static struct call_cache *cache_for(uint32_t set, uint64_t self)
{
	struct call_cache *inherited = exchange(&sets[set - 1].cache, NULL);
	uint64_t owner = load(&sets[set - 1].owner);

	store(&sets[set - 1].owner, self);
	if (this_thread.cache != &call_cache_placeholder) {
		this_thread.cache->slot_count = own_slots; /* it was wiped by a fork */
		return this_thread.cache;
	}
	/* A wiped table may still be in use by the thread that forked. */
	if (inherited && inherited->counter_set == set && self && is_dead(owner, self))
		return inherited;
	return cache_memory_take(CALL_CACHE_FIRST_SLOTS);
}

static void use(struct call_cache *cache)
{
	store(&this_thread.cache, cache);
	store(&own_slots, cache->slot_count);
}

static struct call_cache *acquire(void)
{
	uint64_t self = own_identity();
	struct call_cache *cache;
	uint32_t set;

	set = take_set(self);
	cache = set ? cache_for(set, self) : NULL;
	if (!cache) {
		has_no_set = true;
		return NULL;
	}
	store(&cache->mask, 0);
	writer_reset(&cache->log);
	store(&cache->counter_set, set);
	store(&sets[set - 1].cache, cache);
	raise_to(&highest_set, set);
	use(cache);
	return cache;
}

/*
 * Signals wait, or a handler's fork would share the set. A sandbox cannot hold them
 * off, and there a handler takes a set of its own, which stays unused.
 */
struct call_cache *thread_counters_acquire(void)
{
	struct call_cache *cache = this_thread.cache;
	struct turn turn;

	if (cache->counter_set)
		return cache;
	if (has_no_set)
		return NULL;
	turn = turn_take_alone();
	cache = acquire();
	turn_end(&turn);
	return cache;
}

/* The old table stays mapped, for a hook that we have interrupted. A fork may have wiped it. */
static NOINLINE struct call_cache *outgrow(struct call_cache *old)
{
	struct turn turn = turn_take_alone();
	bool may_grow = old->counter_set && !exchange(&has_tried_larger, true);
	struct call_cache *new = may_grow ? cache_memory_take(CALL_CACHE_MAX_SLOTS) : NULL;

	if (new) {
		new->counter_set = old->counter_set;
		new->size = old->size *CALL_CACHE_GROWTH;
		new->log = old->log;
		store(&old->mask, 0);
		store(&sets[new->counter_set - 1].cache, new);
		use(new);
	}
	turn_end(&turn);
	return this_thread.cache;
}

struct call_cache *thread_counters_make_room(struct call_cache *cache)
{
	return cache->size == cache->slot_count && cache->size < CALL_CACHE_MAX_SLOTS &&
			       call_cache_is_crowded(cache) && !has_tried_larger &&
			       !thread_is_logging ?
		       outgrow(cache) :
		       cache;
}

void thread_counters_wipe(void)
{
	if (this_thread.cache != &call_cache_placeholder)
		*this_thread.cache = (struct call_cache){ 0 };
}

void thread_counters_renounce(void)
{
	store(&has_no_set, true);
	store(&this_thread.cache, &call_cache_placeholder);
}

uint32_t thread_counters_sets_used(void)
{
	uint32_t count = load(&record.run->counter_set_count);

	return count < MAX_COUNTER_SETS ? count : MAX_COUNTER_SETS;
}

void thread_counters_disable_caches(void)
{
	for (uint32_t i = 0, count = load(&highest_set); i < count; i++) {
		struct call_cache *cache = load(&sets[i].cache);

		if (cache && load(&cache->mask))
			store(&cache->mask, 0);
	}
}

void thread_counters_mark_exiting(pid_t pid)
{
	uint64_t owner = OWNER(process_pid_namespace(), pid);

	for (uint32_t i = 0, count = thread_counters_sets_used(); i < count; i++)
		compare_swap(&record.run->counter_set_owners[i], owner, owner | OWNER_EXITING);
}

bool thread_counters_have_running_process(pid_t pid)
{
	uint64_t owner = OWNER(process_pid_namespace(), pid);

	for (uint32_t i = 0, count = thread_counters_sets_used(); pid && i < count; i++)
		if (load(&record.run->counter_set_owners[i]) == owner)
			return true;
	return false;
}
