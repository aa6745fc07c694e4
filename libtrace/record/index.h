/* SPDX-License-Identifier: MIT */
/*
 * How the processes of a run agree on one cell for each key, so that a function
 * that ten thousand children call is in the record once.
 *
 * It is a trie on the key's hash, whose links are cells' units. It never has to
 * be resized, and a walk ends when the hash does, whatever the record holds.
 */
#pragma once

#include "record/registry.h"

/* Returns the key's cell. If there is none it adds `new`, or without that returns NULL. */
struct cell *index_get(const struct cell_key *key, uint64_t hash, struct cell *new);

static inline bool cell_has_key(const struct cell *cell, const struct cell_key *key)
{
	return cell->kind == key->kind && cell->key[0] == key->words[0] &&
	       cell->key[1] == key->words[1] && cell->key[2] == key->words[2];
}
