/* SPDX-License-Identifier: MIT */
/*
 * The hooks of -finstrument-functions.
 *
 * Calls are counted on entry alone, since longjmp and exceptions skip exits.
 * The hooks carry no symbol version: glibc has versioned stubs, which a hook
 * under any version of ours would lose to.
 */
#include "clock.h"
#include "early.h"
#include "edge.h"
#include "finish.h"
#include "hints.h"
#include "run.h"

EXPORT void __cyg_profile_func_enter(void *function, void *call_site);
EXPORT void __cyg_profile_func_exit(void *function, void *call_site);

static NOINLINE void count_slowly(const struct call *call)
{
	int saved_errno = errno;

	if (run_start()) {
		finish_hold_other_thread();
		edge_count(call, 1);
	}
	errno = saved_errno;
}

static NOINLINE void count_missed(uintptr_t function, uintptr_t caller, uintptr_t site)
{
	const volatile struct kernel_time *words = load(&clock_words);
	struct call call = { function, caller, site };
	struct counter *counter = words ? hints_search(thread_hints, &call) : NULL;

	if (counter && (clock_words_stamp(words) < counter->deadline ||
			clock_read_stamp() < counter->deadline))
		counter_increment(counter);
	else if (early_phase())
		early_keep(&call);
	else
		count_slowly(&call);
}

__attribute__((aligned(64))) void __cyg_profile_func_enter(void *function, void *call_site)
{
	const volatile struct kernel_time *words = clock_words;
	const struct call call = { (uintptr_t)function, (uintptr_t)call_site,
				   (uintptr_t)__builtin_return_address(0) };

	if (likely(words)) {
		struct hints *hints = thread_hints;
		struct counter *counter = load(hints_slot(hints, call_hash(&call) & hints->mask));

		if (counter_matches(counter, &call) &&
		    likely(clock_words_stamp(words) < counter->deadline)) {
			counter_increment(counter);
			return;
		}
	}
	count_missed(call.function, call.caller, call.site);
}

void __cyg_profile_func_exit(void *function, void *call_site)
{
	(void)function;
	(void)call_site;
}
