/* SPDX-License-Identifier: MIT */
/* Finds the record's cells by kind and key. Lock-free and re-entrant. */
#pragma once

#include "record/record.h"

struct cell_key {
	enum cell_kind kind;
	size_t size; /* how much of the cell the caller will touch; the same for all of a kind */
	uint64_t words[3];
};

/* The caller is inside own_stack_run(). Makes room for this many more without slowing down. */
int registry_reserve(size_t cells);

void *registry_find(const struct cell_key *key);

/* Publishes a filled cell. Returns it, or the one with its key that another thread added first. */
void *registry_add(const struct cell_key *key, struct cell *cell);
