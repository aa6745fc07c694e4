/* SPDX-License-Identifier: MIT */
/* The functions that a program has registered by name, and calls by ID. */
#pragma once

#include "record-format.h"
#include "sys/base.h"

/* Adds it to the record if need be. NULL if there is no room. */
struct function_cell *registered_cell_named(const char *module, const char *name);

/* NULL for an ID that this process has not registered. */
struct function_cell *registered_find(uintptr_t id);

/* The cell that counts an ID's calls, or NULL if there is no room. Unless *known, "unknown". */
struct function_cell *registered_find_or_unknown(uintptr_t id, bool *known);
