/* SPDX-License-Identifier: MIT */
/*
 * Without x87 or SSE, gcc leaves 64-bit atomic accesses to libatomic, which the
 * runtime does not link. cmpxchg8b can do them all.
 */
#include "record-format.h"

uint64_t load_8(shared64 *word, int order) __asm__("__atomic_load_8");
void store_8(shared64 *word, uint64_t value, int order) __asm__("__atomic_store_8");
uint64_t fetch_add_8(shared64 *word, uint64_t value, int order) __asm__("__atomic_fetch_add_8");

uint64_t load_8(shared64 *word, int order)
{
	(void)order;
	return __sync_val_compare_and_swap(word, 0, 0);
}

void store_8(shared64 *word, uint64_t value, int order)
{
	while (!__sync_bool_compare_and_swap(word, load_8(word, order), value))
		;
}

uint64_t fetch_add_8(shared64 *word, uint64_t value, int order)
{
	uint64_t old;

	do
		old = load_8(word, order);
	while (!__sync_bool_compare_and_swap(word, old, old + value));
	return old;
}
