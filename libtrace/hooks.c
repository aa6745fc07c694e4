/* SPDX-License-Identifier: MIT */
/*
 * The hooks of -finstrument-functions.
 *
 * Calls are counted on entry alone, since longjmp and exceptions skip exits.
 * The hooks carry no symbol version: glibc has versioned stubs, which a hook
 * under any version of ours would lose to.
 */
#include "count.h"
#include "gate.h"
#include "hints.h"
#include "log/log.h"
#include "log/ticks.h"

#define OWN_RETURN_SLOT() ((uintptr_t)__builtin_dwarf_cfa() - sizeof(uintptr_t))

EXPORT void __cyg_profile_func_enter(void *function, void *call_site);
EXPORT void __cyg_profile_func_exit(void *function, void *call_site);

static const struct call_details no_details;

/* arch/x86_64/stubs.S has the same probe. */
static ALWAYS_INLINE struct counter *probe(struct hints *hints, const struct call *call,
					   const volatile struct kernel_time *clock)
{
	struct counter *counter = load(hints_slot(hints, call_hash(call) & hints->mask));

	return counter_matches(counter, call) &&
			       likely(clock_words_stamp(clock) < counter->deadline) ?
		       counter :
		       NULL;
}

static NOINLINE void enter_missed(uintptr_t function, uintptr_t caller, uintptr_t site,
				  uintptr_t stack)
{
	struct call call = { function, caller, site, stack };

	if (!count_enter_quickly(&call))
		count_enter_slowly(&call, &no_details);
}

static ALWAYS_INLINE void enter_logged(struct call call, bool timed, uint64_t ticks)
{
	struct hints *hints = thread_hints;
	struct counter *counter = probe(hints, &call, clock_words);

	if (likely(counter) && likely(log_enter_fast(&hints->log, log_note_of(counter),
						     call.function, call.stack, timed, ticks)))
		counter_increment(counter);
	else
		enter_missed(call.function, call.caller, call.site, call.stack);
}

static NOINLINE void enter_untimed(uintptr_t function, uintptr_t caller, uintptr_t site,
				   uintptr_t stack)
{
	enter_logged((struct call){ function, caller, site, stack }, false, 0);
}

static NOINLINE void enter_timed(uintptr_t function, uintptr_t caller, uintptr_t site,
				 uintptr_t stack)
{
	enter_logged((struct call){ function, caller, site, stack }, true, ticks_from_counter());
}

__attribute__((aligned(64))) void __cyg_profile_func_enter(void *function, void *call_site)
{
	const volatile struct kernel_time *clock = gate_clock;
	const struct call call = { (uintptr_t)function, (uintptr_t)call_site,
				   (uintptr_t)__builtin_return_address(0), 0 };
	struct counter *counter = likely(clock) ? probe(thread_hints, &call, clock) : NULL;

	if (likely(counter))
		counter_increment(counter);
	else if (likely(gate_reasons == GATE_LOG))
		enter_untimed(call.function, call.caller, call.site, OWN_RETURN_SLOT());
	else if (gate_reasons == GATE_TIMED_LOG)
		enter_timed(call.function, call.caller, call.site, OWN_RETURN_SLOT());
	else
		enter_missed(call.function, call.caller, call.site, OWN_RETURN_SLOT());
}

static NOINLINE void leave_missed(uintptr_t function, uintptr_t stack)
{
	struct call call = { .function = function, .stack = stack };

	if (!count_leave_quickly(HOTORDER_EVENT_LEAVE, &call))
		count_leave_slowly(HOTORDER_EVENT_LEAVE, &call, &no_details);
}

static NOINLINE void leave_timed(uintptr_t function, uintptr_t stack)
{
	if (unlikely(!log_leave_fast(&thread_hints->log, function, stack, true,
				     ticks_from_counter())))
		leave_missed(function, stack);
}

__attribute__((aligned(64))) void __cyg_profile_func_exit(void *function, void *call_site)
{
	uint32_t reasons = gate_reasons;
	uintptr_t stack;

	if (likely(!(reasons & GATE_WANTS_LEAVES)))
		return;
	if (likely(reasons == GATE_LOG) &&
	    likely(log_leave_fast(&thread_hints->log, (uintptr_t)function, 0, false, 0)))
		return;
	/* In a tail call the function's frame is gone, and our slot is where it had its own. */
	stack = OWN_RETURN_SLOT() - (__builtin_return_address(0) == call_site);
	if (reasons == GATE_TIMED_LOG)
		leave_timed((uintptr_t)function, stack);
	else
		leave_missed((uintptr_t)function, stack);
}
