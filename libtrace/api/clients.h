/* SPDX-License-Identifier: MIT */
/* The registered clients. */
#pragma once

#include "hotorder.h"
#include "sys/base.h"

#define MAX_CLIENTS 16

struct client {
	struct hotorder_client callbacks;
	uint32_t handle; /* its slot, plus a multiple of MAX_CLIENTS that is never used again */
	uint32_t state;
};

/* Calls back each client that wants the event. The caller holds a callback guard. */
void clients_visit(enum hotorder_event event,
		   void (*visit)(const struct client *client, void *context), void *context);

/* The same as hotorder_register(), from any context. */
int clients_add(const struct hotorder_client *callbacks);

/* Shuts down the clients with code between these addresses. */
void clients_shut_down(uintptr_t start, uintptr_t end);
bool clients_exist(void);

/* For an ID that now means another function: each client's mapper is asked again. */
void clients_forget_function(hotorder_id id);
