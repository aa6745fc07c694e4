/* SPDX-License-Identifier: MIT */
/* The functions that a program has registered by name, and calls by ID. */
#pragma once

#include "record-format.h"
#include "sys/base.h"

/* The names are this process's own copies. */
struct registered {
	struct function_cell *cell;
	const char *name;
	char module[];
};

/* Returns one of these, or -ENOSPC. */
enum { REGISTERED_NEW, REGISTERED_AGAIN, REGISTERED_RENAMED };
int registered_add(uintptr_t id, const char *module, const char *name);

/* NULL for an ID that this process has not registered. */
const struct registered *registered_find(uintptr_t id);

/* The cell that counts an ID's calls, or NULL if there is no room. Unless *known, "unknown". */
struct function_cell *registered_find_or_unknown(uintptr_t id, bool *known);
