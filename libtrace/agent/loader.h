/* SPDX-License-Identifier: MIT */
/* What the kernel and the loader tell a process about itself, as debuggers read it. */
#pragma once

#include "agent/system.h"

/* The public part of struct link_map. */
struct loaded {
	uintptr_t bias;
	const char *name;
	const uintptr_t *dynamic;
	struct loaded *next, *previous;
};

/* struct r_debug_extended */
struct link_namespace {
	int version;
	struct loaded *first;
	uint8_t *hook; /* an empty function, which the loader calls around each change */
	int is_changing;
	uintptr_t loader_bias;
	struct link_namespace *next; /* from version 2 */
};

static inline struct link_namespace *namespace_after(const struct link_namespace *space)
{
	return space->version >= 2 ? space->next : NULL;
}

/* Finds the stack that the process began with, for the next three to read before the program runs.
 */
bool loader_find_stack(void);
const char *loader_variable(const char *name_and_sign);
uint64_t loader_work(void);
struct link_namespace *loader_first_namespace(void);

/* Has the hook jump to a function. `memory` is /proc/self/mem. */
bool loader_divert_hook(const struct link_namespace *space, int memory, void (*function)(void));

/* AddressSanitizer refuses to start if a library comes before it, unless that is the vDSO. */
void loader_hide_from_sanitizer(const struct link_namespace *space);
