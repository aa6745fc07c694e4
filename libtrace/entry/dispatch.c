/* SPDX-License-Identifier: MIT */
#include "entry/dispatch.h"

#include "api/context.h"
#include "api/events.h"
#include "api/plugin.h"
#include "api/threads.h"
#include "count/call-cache.h"
#include "count/early-calls.h"
#include "count/edge.h"
#include "count/gate.h"
#include "count/log/log.h"
#include "count/run.h"
#include "entry/finish.h"
#include "sys/bus-error.h"

static bool count_by_cache(const struct call *call, bool may_read_clock)
{
	struct counter *counter = call_cache_search(this_thread.cache, call);

	if (!counter || (clock_words_ns(load(&clock_words)) >= *counter_deadline(counter) &&
			 (!may_read_clock || clock_read_ns() >= *counter_deadline(counter))))
		return false;
	counter_increment(counter);
	if (log_is_on())
		log_enter(call, log_note_of(counter));
	return true;
}

bool dispatch_enter_quickly(const struct call *call)
{
	uint32_t wanted = load(&events_wanted);

	if (early_phase()) {
		early_keep(call);
		return true;
	}
	if (wanted & CALL_EVENTS)
		thread_depth++;
	return !(wanted & HOTORDER_EVENT_ENTER) &&
	       !(load(&gate_reasons) & ~(uint32_t)GATE_WANTS_LEAVES) && count_by_cache(call, false);
}

static void count_in_full(const struct call *call)
{
	struct guard guard;

	bus_error_watch_thread();
	guard_enter(&guard, HOTORDER_IN_HOOK);
	edge_count(call);
	threads_note_current();
	guard_leave(&guard);
}

void dispatch_enter_slowly(const struct call *call, const struct call_details *details)
{
	KEEP_ERRNO;

	if (!run_start())
		return;
	finish_hold_other_thread();
	plugin_attach();
	if (!thread_depth && load(&events_wanted) & CALL_EVENTS)
		thread_depth = 1; /* the first client came after the quick step */
	if (load(&gate_reasons) & GATE_PAUSED)
		return;
	if (!count_by_cache(call, true))
		count_in_full(call);
	events_announce();
	events_raise(HOTORDER_EVENT_ENTER, call, details);
}

static void close_level(void)
{
	if (thread_depth)
		thread_depth--;
}

bool dispatch_leave_quickly(enum hotorder_event event, const struct call *call)
{
	if (log_is_on())
		log_leave(call);
	if (load(&events_wanted) & event && !(load(&gate_reasons) & GATE_PAUSED))
		return false;
	close_level();
	return true;
}

void dispatch_leave_slowly(enum hotorder_event event, const struct call *call,
			   const struct call_details *details)
{
	KEEP_ERRNO;

	events_raise(event, call, details);
	close_level();
}
