/* SPDX-License-Identifier: MIT */
#pragma once

#include "base/error.h"

/*
 * Finds the entry of a table whose first member, a string, is `name`. NULL
 * gives the first entry. An unknown name is a usage error that lists the others.
 */
#define CHOOSE(table, what, name, error) \
	choice_find(table, G_N_ELEMENTS(table), sizeof((table)[0]), what, name, error)

const void *choice_find(const void *table, size_t count, size_t entry_size, const char *what,
			const char *name, GError **error);
