/* SPDX-License-Identifier: MIT */
/*
 * The hooks of -finstrument-functions.
 *
 * Calls are counted on entry alone, since longjmp and exceptions skip exits.
 * The hooks carry no symbol version: glibc has versioned stubs, which a hook
 * under any version of ours would lose to.
 */
#include "count/call-cache.h"
#include "count/gate.h"
#include "count/log/log.h"
#include "entry/dispatch.h"

#define OWN_RETURN_SLOT() ((uintptr_t)__builtin_dwarf_cfa() - sizeof(uintptr_t))

EXPORT void __cyg_profile_func_enter(void *function, void *call_site);
EXPORT void __cyg_profile_func_exit(void *function, void *call_site);

static const struct call_details no_details;

static NOINLINE void enter_missed(uintptr_t function, uintptr_t caller, uintptr_t site,
				  uintptr_t stack)
{
	struct call call = { function, caller, site, stack };

	if (!dispatch_enter_quickly(&call))
		dispatch_enter_slowly(&call, &no_details);
}

/*
 * The hook's return address is read again, and the caller's taken from the counter,
 * to spare two registers. That is possible only where calls push the address. The
 * parameters are in the order in which the hook has them in registers already.
 */
static ALWAYS_INLINE void enter_logged(uintptr_t function, struct call_cache *cache,
				       uintptr_t stack, struct counter *counter, enum entry_way way)
{
	uint32_t *cursor = writer_cursor(&cache->log);

	if (likely(cursor) &&
	    likely(log_enter_fast(&cache->log, cursor, log_note_of(counter), function, stack, way)))
		counter_increment(counter);
	else
		enter_missed(function, (uintptr_t)counter->caller, *(const uintptr_t *)stack,
			     stack);
}

static NOINLINE void enter_on_any_stack(uintptr_t function, struct call_cache *cache,
					uintptr_t stack, struct counter *counter)
{
	enter_logged(function, cache, stack, counter, ENTRY_ANY_STACK);
}

static NOINLINE void enter_timed(uintptr_t function, struct call_cache *cache, uintptr_t stack,
				 struct counter *counter)
{
	enter_logged(function, cache, stack, counter, ENTRY_TIMED);
}

static ALWAYS_INLINE void enter_plain(uintptr_t function, struct call_cache *cache, uintptr_t stack,
				      struct counter *counter, uint32_t *cursor)
{
	if (likely(log_enter_fast(&cache->log, cursor, log_note_of(counter), function, stack,
				  ENTRY_PLAIN))) {
		counter_increment(counter);
		__asm__ volatile("# not to be merged with the counting hook's end, a jump away");
	} else {
		enter_on_any_stack(function, cache, stack, counter);
	}
}

/* arch/x86_64/stubs.S has the same probe. */
__attribute__((aligned(64))) void __cyg_profile_func_enter(void *function, void *call_site)
{
	const volatile struct kernel_time *clock = gate_clock;
	const struct call call = { (uintptr_t)function, (uintptr_t)call_site,
				   (uintptr_t)__builtin_return_address(0), 0 };

	if (likely(clock)) {
		struct call_cache *cache = this_thread.cache;
		struct counter *counter =
			load(call_cache_slot(cache, call_hash(&call) & cache->mask));

		if (counter_matches(counter, &call)) {
			uint64_t now = clock_words_ns(clock);
			uint32_t *cursor;

			if (likely(now < counter->deadline)) {
				counter_increment(counter);
				return;
			}
			cursor = CALLS_PUSH_RETURN_ADDRESS ? load(&cache->log.cursor) : NULL;
			if (likely(writer_has_plain_cursor(&cache->log, cursor)) &&
			    likely(now < log_note_of(counter)->deadline)) {
				enter_plain(call.function, cache, OWN_RETURN_SLOT(), counter,
					    cursor);
				return;
			}
			if (cursor && now < log_note_of(counter)->deadline) {
				enter_timed(call.function, cache, OWN_RETURN_SLOT(), counter);
				return;
			}
		}
	}
	enter_missed(call.function, call.caller, call.site, OWN_RETURN_SLOT());
}

static NOINLINE void leave_missed(uintptr_t function, uintptr_t stack)
{
	struct call call = { .function = function, .stack = stack };

	if (!dispatch_leave_quickly(HOTORDER_EVENT_LEAVE, &call))
		dispatch_leave_slowly(HOTORDER_EVENT_LEAVE, &call, &no_details);
}

static NOINLINE void leave_timed(uintptr_t function, uintptr_t stack)
{
	if (unlikely(!log_leave_fast_timed(&this_thread.cache->log, function, stack,
					   ticks_from_counter())))
		leave_missed(function, stack);
}

__attribute__((aligned(64))) void __cyg_profile_func_exit(void *function, void *call_site)
{
	uint32_t reasons = gate_reasons;
	uintptr_t stack;

	if (likely(reasons < GATE_LOG))
		return;
	if (likely(reasons == GATE_LOG) &&
	    likely(log_leave_fast(&this_thread.cache->log, (uintptr_t)function)))
		return;
	/* In a tail call the function's frame is gone, and our slot is where it had its own. */
	stack = OWN_RETURN_SLOT() - (__builtin_return_address(0) == call_site);
	if (reasons == GATE_TIMED_LOG)
		leave_timed((uintptr_t)function, stack);
	else
		leave_missed((uintptr_t)function, stack);
}
