/* SPDX-License-Identifier: MIT */
/*
 * What this process knows by function ID. It is private, unlike the registry,
 * since forks may give one ID different meanings. Lock-free and re-entrant.
 */
#pragma once

#include "sys/base.h"

enum idmap_tag {
	IDMAP_REGISTERED, /* the value is its struct registered */
	IDMAP_SITE, /* the ID is a stub's return address, and the value its function's ID */
	IDMAP_CLIENT, /* plus a client's slot: the value is what its mapper returned */
};

struct idmap_entry {
	struct idmap_entry *next;
	uintptr_t id;
	void *value;
	uint32_t tag;
	uint32_t state;
};

/* Maps the memory, which a process that never uses the API is spared. */
int idmap_prepare(void);

struct idmap_entry *idmap_find(uint32_t tag, uintptr_t id);

/* Adds a zeroed entry if there is none. NULL if the map is full or not prepared. */
struct idmap_entry *idmap_get(uint32_t tag, uintptr_t id);

/* For going through them all. Entries that lost a race are zeroed, and never used. */
struct idmap_entry *idmap_entries(size_t *count);

/* Zeroes what is known of the addresses of a module that is going away. */
void idmap_forget(uintptr_t start, uintptr_t end);
