/* SPDX-License-Identifier: MIT */
/* Delivers events to the clients. */
#pragma once

#include "count/call.h"
#include "hotorder.h"

#define CALL_EVENTS (HOTORDER_EVENT_ENTER | HOTORDER_EVENT_LEAVE | HOTORDER_EVENT_TAILCALL)

/* What any client wants. */
extern uint32_t events_wanted HIDDEN;

/* Kept only while some call event is wanted. */
extern THREAD_LOCAL size_t thread_depth HIDDEN;

enum news { MODULE_LOADED, MODULE_UNLOADING, THREAD_STARTED, THREAD_ENDING };

void events_set_wanted(uint32_t wanted);
void events_raise(enum hotorder_event event, const struct call *call,
		  const struct call_details *details);
void events_tell(enum news news, hotorder_id id);

/* Tells of the thread and modules that this thread saw first, unless it is in a callback. */
void events_announce(void);
