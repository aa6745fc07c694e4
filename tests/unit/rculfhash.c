/* SPDX-License-Identifier: MIT */
/*
 * Pins what libtrace/record/registry.c assumes beyond liburcu's documented contract: a
 * fixed table needs no flavour and no read lock, takes all its memory from
 * calloc as it is made, and keeps no state elsewhere: it even works between processes.
 */
#include "unit.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <urcu/rculfhash.h>

#define BUCKETS 1024UL
#define KEYS 20000UL
#define PROCESSES 4
#define TABLE_HEAD_BYTES 2048

struct item {
	struct cds_lfht_node node;
	unsigned long key, uses;
};

static char *pool;
static size_t pool_used;

/* Nothing that it returns is freed: the test ends with _exit. */
void *calloc(size_t count, size_t size)
{
	if (!pool)
		pool = mmap(NULL, 16 << 20, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
			    0);
	pool_used += (count * size + 63) & ~(size_t)63;
	return pool + pool_used - ((count * size + 63) & ~(size_t)63);
}

static int matches(struct cds_lfht_node *node, const void *key)
{
	return ((struct item *)node)->key == *(const unsigned long *)key;
}

static unsigned long hash_of(unsigned long key)
{
	return key * 2654435761UL;
}

static _Noreturn void add_all(struct cds_lfht *table, struct item *items)
{
	size_t used = pool_used;

	for (unsigned long key = 0; key < KEYS; key++) {
		struct item *winner;

		items[key].key = key;
		winner = (struct item *)cds_lfht_add_unique(table, hash_of(key), matches, &key,
							    &items[key].node);
		__atomic_fetch_add(&winner->uses, 1, __ATOMIC_RELAXED);
	}
	_exit(pool_used != used);
}

int main(void)
{
	struct item *items = calloc(PROCESSES * KEYS, sizeof(*items));
	size_t used = pool_used;
	struct cds_lfht *table =
		_cds_lfht_new(BUCKETS, BUCKETS, BUCKETS, 0, &cds_lfht_mm_chunk, NULL, NULL);
	int status;

	assert_in_range(pool_used - used, BUCKETS * sizeof(struct cds_lfht_node),
			BUCKETS * sizeof(struct cds_lfht_node) + TABLE_HEAD_BYTES);
	for (int i = 0; i < PROCESSES; i++)
		if (!fork())
			add_all(table, items + i * KEYS);
	while (wait(&status) > 0)
		assert_int_equal(status, 0);
	for (unsigned long key = 0; key < KEYS; key++) {
		struct cds_lfht_iter found;

		cds_lfht_lookup(table, hash_of(key), matches, &key, &found);
		assert_non_null(found.node);
		assert_int_equal(((struct item *)found.node)->uses, PROCESSES);
	}
	_exit(0);
}
