/* SPDX-License-Identifier: MIT */
/*
 * The cells that this process has met, in liburcu's lock-free hash tables. These
 * hold pointers, so they are private, and a fork inherits a copy. What is not in
 * them is looked up in the record's index.
 *
 * We take no RCU read lock, since no flavour's is safe in a signal handler or
 * an exiting thread. That lock only keeps memory from being freed under a
 * reader, and we never delete a node or resize a table: when one fills, a
 * larger one takes its place. tests/unit/rculfhash.c pins this use.
 */
#include "record/registry.h"

#include <urcu/rculfhash.h>

#include "record/index.h"
#include "sys/imports.h"
#include "sys/own-stack.h"
#include "sys/process.h"

#define FIRST_TABLE_SIZE 1024
#define MAX_TABLE_SIZE (1 << 22)
#define GROWTH 4
#define TABLE_HEAD_BYTES 2048 /* ample for struct cds_lfht, whose size is private */

struct entry {
	struct cds_lfht_node node;
	struct cell *cell;
	enum cell_kind kind; /* which vouches for its size */
};

struct table {
	struct cds_lfht *lfht;
	uint32_t size, used;
	struct entry entries[]; /* then liburcu's part */
};

static struct table *current;
static char *table_space, *table_space_end;

static void *allocate_for_table(size_t size)
{
	char *start = table_space;

	size = (size + sizeof(struct entry) - 1) & -sizeof(struct entry);
	if (size > (size_t)(table_space_end - start))
		return NULL;
	table_space += size;
	return start;
}

static void create_lfht(void *context)
{
	struct table *table = context;

	table->lfht = _cds_lfht_new(table->size, table->size, table->size, 0, &cds_lfht_mm_chunk,
				    NULL, NULL);
}

static int replace_table(uint32_t size)
{
	size_t lfht_bytes = TABLE_HEAD_BYTES + size * sizeof(struct cds_lfht_node);
	struct table *table =
		process_map(sizeof(*table) + size * sizeof(struct entry) + lfht_bytes);
	int err;

	if (!table)
		return -ENOMEM;
	table->size = size;
	table_space = (char *)(table->entries + size);
	table_space_end = table_space + lfht_bytes;
	err = imports_isolate_urcu(create_lfht, table, allocate_for_table);
	if (err || !table->lfht)
		return err ? err : -EINVAL;
	store(&current, table); /* pairs with the loads of its users */
	return 0;
}

/* liburcu asks the kernel about the processors, which a sandbox must do without. */
int registry_reserve(size_t cells)
{
	uint32_t size = current ? current->size : FIRST_TABLE_SIZE;

	if (process_is_sandboxed())
		return 0;
	cells += current ? load(&current->used) : 0;
	while (size < cells && size < MAX_TABLE_SIZE)
		size *= GROWTH;
	return current && size == current->size ? 0 : replace_table(size);
}

static void grow(void *unused)
{
	(void)unused;
	registry_reserve(0);
}

static uint64_t hash_of(const struct cell_key *key)
{
	uint64_t hash = key->kind;

	for (size_t i = 0; i < ARRAY_SIZE(key->words); i++)
		hash = record_mix(hash, key->words[i]) + 1;
	return record_mix(hash, 0);
}

static int matches(struct cds_lfht_node *node, const void *wanted)
{
	const struct entry *entry = (const struct entry *)node;
	const struct cell_key *key = wanted;

	return entry->kind == key->kind && cell_has_key(entry->cell, key);
}

/* Only whoever finds the table just full makes another. If that fails, we only get slower. */
static struct cell *remember(const struct cell_key *key, uint64_t hash, struct cell *cell)
{
	struct table *table = load(&current);
	uint32_t index;

	if (!cell || !table || load(&table->used) > table->size)
		return cell;
	index = fetch_add(&table->used, 1);
	if (index < table->size) {
		table->entries[index] = (struct entry){ .cell = cell, .kind = key->kind };
		cds_lfht_add(table->lfht, (unsigned long)hash, &table->entries[index].node);
	} else if (index == table->size && !process_is_sandboxed()) {
		own_stack_run(grow, NULL);
	}
	return cell;
}

void *registry_find(const struct cell_key *key)
{
	const struct table *table = load(&current);
	uint64_t hash = hash_of(key);
	struct cds_lfht_iter found = { 0 };

	if (table)
		cds_lfht_lookup(table->lfht, (unsigned long)hash, matches, key, &found);
	if (cds_lfht_iter_get_node(&found))
		return ((struct entry *)cds_lfht_iter_get_node(&found))->cell;
	return remember(key, hash, index_get(key, hash, NULL));
}

void *registry_add(const struct cell_key *key, struct cell *cell)
{
	for (size_t i = 0; i < ARRAY_SIZE(key->words); i++)
		cell->key[i] = key->words[i];
	store(&cell->kind, key->kind); /* pairs with the tool's load, in a live record */
	return index_get(key, hash_of(key), cell); /* many are never asked for again */
}
