/* SPDX-License-Identifier: MIT */
#include "api/events.h"

#include "api/clients.h"
#include "api/context.h"
#include "api/functions.h"
#include "api/modules.h"
#include "api/threads.h"
#include "count/gate.h"
#include "count/idmap.h"
#include "count/module-list.h"

/* A mapping's state is its client's handle, above these. */
#define MAPPING 1u
#define HOOKED 2u
#define STATE_BITS 2

struct call_event {
	enum hotorder_event event;
	hotorder_id function;
	const struct call_details *details;
};

struct news_event {
	enum news news;
	hotorder_id id;
};

uint32_t events_wanted;
THREAD_LOCAL size_t thread_depth;

void events_set_wanted(uint32_t wanted)
{
	(void)exchange(&events_wanted, wanted);
	if (wanted & CALL_EVENTS)
		gate_close(GATE_EVENTS);
	else
		gate_open(GATE_EVENTS);
}

size_t hotorder_depth(void)
{
	return thread_depth;
}

/* Returns whether the client hooks the function. Other threads wait for the one that asks it. */
static bool map_function(const struct client *client, hotorder_id function, void **data)
{
	struct idmap_entry *entry =
		idmap_get(IDMAP_CLIENT + client->handle % MAX_CLIENTS, function);
	uint32_t own = client->handle << STATE_BITS, state;
	int hook = true;

	if (!entry)
		return false;
	while ((state = load(&entry->state)) >> STATE_BITS != client->handle) {
		if (!compare_swap(&entry->state, state, own | MAPPING))
			continue;
		entry->value =
			client->callbacks.map_function(client->callbacks.context, function, &hook);
		store(&entry->state, own | (hook ? HOOKED : 0));
	}
	if (state & MAPPING && !api_wait_until_clear(&entry->state, MAPPING))
		compare_swap(&entry->state, state, own); /* so that no later call waits too */
	state = load(&entry->state);
	*data = entry->value;
	return state & HOOKED;
}

static void deliver_call(const struct client *client, void *context)
{
	const struct hotorder_client *to = &client->callbacks;
	const struct call_event *call = context;
	struct call_details details = *call->details;

	if (to->map_function && !map_function(client, call->function, &details.data))
		return;
	if (call->event == HOTORDER_EVENT_ENTER && to->enter)
		to->enter(to->context, call->function, details.data, details.frame, details.values);
	else if (call->event == HOTORDER_EVENT_LEAVE && to->leave)
		to->leave(to->context, call->function, details.data, details.frame, details.values);
	else if (call->event == HOTORDER_EVENT_TAILCALL && to->tailcall)
		to->tailcall(to->context, call->function, details.data, details.frame);
}

void events_raise(enum hotorder_event event, const struct call *call,
		  const struct call_details *details)
{
	struct guard guard;

	if (!(load(&events_wanted) & event) || context_is(HOTORDER_IN_CALLBACK))
		return;
	guard_enter(&guard, HOTORDER_IN_CALLBACK);
	clients_visit(event, deliver_call,
		      &(struct call_event){ event, functions_id_of(call), details });
	guard_leave(&guard);
	events_announce();
}

static void deliver_news(const struct client *client, void *context)
{
	const struct hotorder_client *to = &client->callbacks;
	const struct news_event *event = context;
	void (*const callbacks[])(void *,
				  hotorder_id) = { [MODULE_LOADED] = to->module_loaded,
						   [MODULE_UNLOADING] = to->module_unloading,
						   [THREAD_STARTED] = to->thread_started,
						   [THREAD_ENDING] = to->thread_ending };

	if (callbacks[event->news])
		callbacks[event->news](to->context, event->id);
}

void events_tell(enum news news, hotorder_id id)
{
	struct guard guard;

	full_barrier(); /* after the change to what can be enumerated; pairs with clients_add */
	guard_enter(&guard, HOTORDER_IN_CALLBACK);
	clients_visit(news >= THREAD_STARTED ? HOTORDER_EVENT_THREADS : HOTORDER_EVENT_MODULES,
		      deliver_news, &(struct news_event){ news, id });
	guard_leave(&guard);
}

void events_announce(void)
{
	while ((threads_have_news() || module_list_has_news()) &&
	       !context_is(HOTORDER_IN_CALLBACK)) {
		threads_announce();
		modules_announce();
	}
}
