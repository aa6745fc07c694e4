/* SPDX-License-Identifier: MIT */
/* What the hooks need of the calling thread. It is one variable, since each costs them a load. */
#pragma once

#include "sys/base.h"

/* A fork inherits these. Frames that are outgrown stay mapped, for a hook that was interrupted. */
struct open_calls {
	struct frame *top, *frames; /* they fill whole pages */
	uint32_t capacity;
};

struct this_thread {
	/* Never NULL once TLS is set up: a thread starts with a placeholder that is always off. */
	struct call_cache *cache;
	struct open_calls open;
};

extern THREAD_LOCAL struct this_thread this_thread HIDDEN;
