/* SPDX-License-Identifier: MIT */
#include "api/clients.h"

#include <string.h>

#include "api/context.h"
#include "api/events.h"
#include "count/idmap.h"
#include "sys/process.h"

int __cxa_atexit(void (*function)(void *), void *argument, void *library);

enum { FREE, STARTING, LISTENING, STOPPING };

_Static_assert(ARRAY_SIZE(process.callbacks_running) == MAX_CLIENTS, "a count for each client");

static struct client clients[MAX_CLIENTS];
static uint32_t registrations, slots_used;

static uint32_t wanted_by(const struct client *client)
{
	return load(&client->state) == LISTENING ? load(&client->callbacks.events) : 0;
}

static uint32_t wanted_by_all(void)
{
	uint32_t wanted = 0;

	for (size_t slot = 0; slot < MAX_CLIENTS; slot++)
		wanted |= wanted_by(&clients[slot]);
	return wanted;
}

/* As in gate_update(), whoever stores last looks again. */
static void update_wanted(void)
{
	uint32_t wanted;

	do {
		wanted = wanted_by_all();
		events_set_wanted(wanted);
	} while (wanted != wanted_by_all());
}

void clients_visit(enum hotorder_event event,
		   void (*visit)(const struct client *client, void *context), void *context)
{
	for (uint32_t slot = 0; slot < MAX_CLIENTS && load(&slots_used) >> slot; slot++) {
		uint32_t *running = &process.callbacks_running[slot];

		if (!(wanted_by(&clients[slot]) & event))
			continue;
		fetch_add(running, 1); /* pairs with the swap to STOPPING */
		if (wanted_by(&clients[slot]) & event)
			visit(&clients[slot], context);
		if (load(running)) /* the callback may have forked */
			fetch_add(running, (uint32_t)-1);
	}
}

static void call_back(const struct client *client, void (*callback)(void *context))
{
	struct guard guard;

	guard_enter(&guard, HOTORDER_IN_CALLBACK);
	if (callback)
		callback(client->callbacks.context);
	guard_leave(&guard);
}

static int initialize(const struct client *client)
{
	struct guard guard;
	int refused;

	guard_enter(&guard, HOTORDER_IN_CALLBACK);
	refused = client->callbacks.initialize &&
		  client->callbacks.initialize(client->callbacks.context, (int)client->handle);
	guard_leave(&guard);
	return refused ? -ECANCELED : 0;
}

static struct client *take_slot(void)
{
	for (uint32_t slot = 0; slot < MAX_CLIENTS; slot++) {
		if (!compare_swap(&clients[slot].state, FREE, STARTING))
			continue;
		__atomic_fetch_or(&slots_used, 1u << slot, __ATOMIC_SEQ_CST);
		clients[slot].handle =
			(fetch_add(&registrations, 1) % (INT32_MAX / 8 / MAX_CLIENTS) + 1) *
				MAX_CLIENTS +
			slot;
		return &clients[slot];
	}
	return NULL;
}

int clients_add(const struct hotorder_client *callbacks)
{
	struct client *client;
	int result;

	if (!callbacks || callbacks->size < offsetof(struct hotorder_client, initialize))
		return -EINVAL;
	result = idmap_prepare();
	client = result ? NULL : take_slot();
	if (!client)
		return result ? result : -ENOSPC;
	memset(&client->callbacks, 0, sizeof(client->callbacks));
	memcpy(&client->callbacks, callbacks,
	       callbacks->size < sizeof(*callbacks) ? callbacks->size : sizeof(*callbacks));
	result = initialize(client);
	if (result) {
		store(&client->state, FREE);
		return result;
	}
	result = (int)client->handle;
	(void)exchange(&client->state, LISTENING);
	update_wanted();
	call_back(client, client->callbacks.catch_up);
	events_announce();
	return result;
}

static int shut_down(struct client *client)
{
	uint32_t *running = &process.callbacks_running[client - clients];
	bool idle;

	if (!compare_swap(&client->state, LISTENING, STOPPING))
		return -ENOENT;
	update_wanted();
	idle = api_wait_until_clear(running, UINT32_MAX);
	call_back(client, client->callbacks.shutdown);
	if (idle)
		store(&client->state, FREE);
	events_announce();
	return idle ? 0 : -ETIMEDOUT;
}

static bool has_code_in(const struct client *client, uintptr_t start, uintptr_t end)
{
	const char *fields = (const char *)&client->callbacks;

	for (size_t at = offsetof(struct hotorder_client, initialize);
	     at < sizeof(client->callbacks); at += sizeof(uintptr_t)) {
		uintptr_t callback;

		memcpy(&callback, fields + at, sizeof(callback));
		if (callback >= start && callback < end)
			return true;
	}
	return false;
}

void clients_shut_down(uintptr_t start, uintptr_t end)
{
	for (size_t slot = 0; slot < MAX_CLIENTS; slot++)
		if (load(&clients[slot].state) == LISTENING &&
		    has_code_in(&clients[slot], start, end))
			shut_down(&clients[slot]);
}

bool clients_exist(void)
{
	return load(&slots_used);
}

void clients_forget_function(hotorder_id id)
{
	for (uint32_t slot = 0; clients_exist() && slot < MAX_CLIENTS; slot++) {
		struct idmap_entry *entry = idmap_find(IDMAP_CLIENT + slot, id);

		if (entry)
			store(&entry->state, 0);
	}
}

static void shut_down_at_exit(void *unused)
{
	(void)unused;
	clients_shut_down(0, UINTPTR_MAX);
}

int hotorder_register(const struct hotorder_client *client)
{
	KEEP_ERRNO;
	static bool has_exit_handler;
	int err = api_begin(HOTORDER_OUTSIDE);

	/* It runs before the destructors of the static objects that exist by now. */
	if (!err && !exchange(&has_exit_handler, true))
		__cxa_atexit(shut_down_at_exit, NULL, NULL);
	return err ? err : clients_add(client);
}

static struct client *client_of(int handle)
{
	struct client *client = &clients[(uint32_t)handle % MAX_CLIENTS];

	return load(&client->state) != FREE && client->handle == (uint32_t)handle ? client : NULL;
}

int hotorder_unregister(int handle)
{
	KEEP_ERRNO;
	int err = api_begin(HOTORDER_OUTSIDE);
	struct client *client = client_of(handle);

	if (err)
		return err;
	return client ? shut_down(client) : -ENOENT;
}

int hotorder_set_events(int handle, uint32_t events)
{
	struct client *client = client_of(handle);

	if (!client)
		return -ENOENT;
	(void)exchange(&client->callbacks.events, events);
	update_wanted();
	return 0;
}
