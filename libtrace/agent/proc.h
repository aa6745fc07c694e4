/* SPDX-License-Identifier: MIT */
/* What /proc tells the agent. Reading it takes only system calls that the loader makes too. */
#pragma once

#include "agent/system.h"

struct maps_line {
	uintptr_t start, end;
	uint64_t inode;
	const char *text; /* with its newline */
	size_t size;
};

/* The one sure way to tell which file a module came from. It goes on until on_line() returns false.
 */
void maps_read(bool (*on_line)(const struct maps_line *line));

/*
 * A hash of all that a program can set for a mapping, such as its protection, its lock and advice.
 * It is 0 if no mapping has just those bounds.
 */
uint64_t proc_mapping_state(uintptr_t start, size_t size);

/* For writing to code. Returns a descriptor, or a negative errno. */
int proc_open_memory(void);

/* The thread's seccomp mode plus its number of filters, or UINT32_MAX. */
uint32_t proc_count_filters(void);
