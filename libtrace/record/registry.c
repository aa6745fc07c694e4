/* SPDX-License-Identifier: MIT */
/*
 * liburcu's lock-free hash tables, placed inside the record.
 *
 * Forks have the record at the same address, so the whole run shares one set of
 * tables, and a function that ten thousand children call is registered once.
 *
 * We take no RCU read lock, since no flavour's is safe in a signal handler or
 * an exiting thread. That lock only keeps memory from being freed under a
 * reader, and we never delete a node or resize a table: when one fills, a
 * larger one is put in front of it. tests/unit/rculfhash.c pins this use.
 */
#include "record/registry.h"

#include <urcu/rculfhash.h>

#include "sys/imports.h"
#include "sys/own-stack.h"
#include "sys/process.h"

#define FIRST_TABLE_BITS 10
#define GROWTH_BITS 3
#define TABLE_HEAD_BYTES 2048 /* ample for struct cds_lfht, whose size is private */

_Static_assert(sizeof(struct cds_lfht_node) <= sizeof(((struct cell *)0)->node),
	       "a cell has room for its link");

struct new_table {
	unsigned long buckets;
	struct cds_lfht *table;
};

static char *table_space, *table_space_end;

static void *allocate_for_table(size_t size)
{
	char *start = table_space;

	size = (size + RECORD_UNIT - 1) & -(size_t)RECORD_UNIT;
	if (size > (size_t)(table_space_end - start))
		return NULL;
	table_space += size;
	return start;
}

static void create_table(void *context)
{
	struct new_table *new = context;

	new->table = _cds_lfht_new(new->buckets, new->buckets, new->buckets, 0, &cds_lfht_mm_chunk,
				   NULL, NULL);
}

static unsigned long buckets_of_table(uint32_t index)
{
	return 1UL << (FIRST_TABLE_BITS + index * GROWTH_BITS);
}

static bool is_crowded(size_t cells)
{
	uint32_t count = load(&record.run->table_count);

	return !count || (count < MAX_TABLES && cells > buckets_of_table(count - 1));
}

static int add_table(void)
{
	struct run *run = record.run;
	struct new_table new = { .buckets = buckets_of_table(run->table_count) };
	size_t size = TABLE_HEAD_BYTES + new.buckets * sizeof(struct cds_lfht_node);
	char *cell = record_allocate(RECORD_UNIT + size, CELL_ESSENTIAL);
	int err;

	if (!cell)
		return -ENOSPC;
	table_space = cell + RECORD_UNIT;
	table_space_end = table_space + size;
	err = imports_isolate_urcu(create_table, &new, allocate_for_table);
	if (err || !new.table)
		return err ? err : -EINVAL;
	run->tables[run->table_count] = new.table;
	store(&run->table_count, run->table_count + 1); /* pairs with the load in registry_find */
	return 0;
}

/* A failure leaves table_growing set, so that nobody tries again: we only get slower. */
int registry_reserve(size_t cells)
{
	int err = 0;

	if (exchange(&record.run->table_growing, true))
		return -EBUSY;
	while (!err && is_crowded(cells))
		err = add_table();
	if (!err)
		store(&record.run->table_growing, false);
	return err;
}

static void grow(void *unused)
{
	(void)unused;
	registry_reserve(load(&record.run->registered));
}

static unsigned long hash_of(const struct cell_key *key)
{
	uint64_t hash = key->kind;

	for (size_t i = 0; i < ARRAY_SIZE(key->words); i++)
		hash = record_mix(hash, key->words[i]) + 1;
	return (unsigned long)record_mix(hash, 0);
}

static struct cell *cell_of(struct cds_lfht_node *node)
{
	return (struct cell *)((char *)node - offsetof(struct cell, node));
}

static int matches(struct cds_lfht_node *node, const void *wanted)
{
	const struct cell *cell = cell_of(node);
	const struct cell_key *key = wanted;

	return cell->kind == key->kind && cell->key[0] == key->words[0] &&
	       cell->key[1] == key->words[1] && cell->key[2] == key->words[2];
}

/* Oldest first: if a race with growth put one key in two tables, all agree on the winner. */
void *registry_find(const struct cell_key *key)
{
	unsigned long hash = hash_of(key);
	uint32_t count = load(&record.run->table_count);

	for (uint32_t i = 0; i < count; i++) {
		struct cds_lfht_iter found;

		cds_lfht_lookup(record.run->tables[i], hash, matches, key, &found);
		if (cds_lfht_iter_get_node(&found))
			return cell_of(cds_lfht_iter_get_node(&found));
	}
	return NULL;
}

void *registry_add(const struct cell_key *key, struct cell *cell)
{
	struct run *run = record.run;
	struct cds_lfht_node *node;

	for (size_t i = 0; i < ARRAY_SIZE(key->words); i++)
		cell->key[i] = key->words[i];
	store(&cell->kind, key->kind); /* pairs with the tool's load, in a live record */
	node = cds_lfht_add_unique(run->tables[load(&run->table_count) - 1], hash_of(key), matches,
				   key, (struct cds_lfht_node *)cell->node);
	if (is_crowded(fetch_add(&run->registered, 1)) && !load(&run->table_growing) &&
	    !process_is_sandboxed())
		own_stack_try(grow, NULL);
	return cell_of(node);
}
