/* SPDX-License-Identifier: MIT */
/*
 * The hooks of -finstrument-functions.
 *
 * Calls are counted on entry alone, since longjmp and exceptions skip exits.
 * The hooks carry no symbol version: glibc has versioned stubs, which a hook
 * under any version of ours would lose to.
 */
#include "api/events.h"
#include "count.h"
#include "gate.h"
#include "hints.h"

EXPORT void __cyg_profile_func_enter(void *function, void *call_site);
EXPORT void __cyg_profile_func_exit(void *function, void *call_site);

static const struct call_details no_details;

static NOINLINE void enter_missed(uintptr_t function, uintptr_t caller, uintptr_t site)
{
	struct call call = { function, caller, site };

	if (!count_enter_quickly(&call))
		count_enter_slowly(&call, &no_details);
}

static NOINLINE void leave_wanted(uintptr_t function)
{
	if (!count_leave_quickly(HOTORDER_EVENT_LEAVE))
		count_leave_slowly(HOTORDER_EVENT_LEAVE, &(struct call){ .function = function },
				   &no_details);
}

/* arch/x86_64/stubs.S has the same probe. */
__attribute__((aligned(64))) void __cyg_profile_func_enter(void *function, void *call_site)
{
	const volatile struct kernel_time *clock = gate_clock;
	const struct call call = { (uintptr_t)function, (uintptr_t)call_site,
				   (uintptr_t)__builtin_return_address(0) };

	if (likely(clock)) {
		struct hints *hints = thread_hints;
		struct counter *counter = load(hints_slot(hints, call_hash(&call) & hints->mask));

		if (counter_matches(counter, &call) &&
		    likely(clock_words_stamp(clock) < counter->deadline)) {
			counter_increment(counter);
			return;
		}
	}
	enter_missed(call.function, call.caller, call.site);
}

void __cyg_profile_func_exit(void *function, void *call_site)
{
	(void)call_site;
	if (unlikely(events_wanted & CALL_EVENTS))
		leave_wanted((uintptr_t)function);
}
