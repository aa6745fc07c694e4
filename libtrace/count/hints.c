/* SPDX-License-Identifier: MIT */
#include "count/hints.h"

#include <string.h>

#include "sys/process.h"

#define FIRST_SIZE 256
#define GROWTH 4
#define SLOTS_PER_FILL 4 /* a sparse table makes collisions between busy calls rare */
#define WAYS 4

struct hints hints_placeholder;
THREAD_LOCAL struct hints *thread_hints = &hints_placeholder;

static void move_to_front(struct hints *hints, uint32_t first, uint32_t from,
			  struct counter *counter)
{
	if (!first) {
		store(hints_slot(hints, from), counter);
		return;
	}
	store(hints_slot(hints, from), load(hints_slot(hints, first)));
	store(hints_slot(hints, first), counter);
}

struct counter *hints_search(struct hints *hints, const struct call *call)
{
	uint32_t mask = load(&hints->mask), first = call_hash(call) & mask;

	for (uint32_t way = 0; mask && way < WAYS; way++) {
		struct counter *counter = load(hints_slot(hints, first ^ way));

		if (!counter_matches(counter, call))
			continue;
		if (way && first != way)
			move_to_front(hints, first, first ^ way, counter);
		return counter;
	}
	return NULL;
}

bool hints_enable(struct hints *hints)
{
	uint32_t size = hints->size ? hints->size : FIRST_SIZE;

	if (!process_addresses_are_stable())
		return false;
	if (load(&hints->mask)) {
		if (hints->fills < size / SLOTS_PER_FILL || size == HINTS_MAX_SLOTS)
			return true;
		size *= GROWTH;
	}
	store(&hints->mask, 0);
	memset(hints_slot(hints, 0), 0, size * sizeof(struct counter *));
	hints->size = size;
	hints->fills = 0;
	store(&hints->mask, size - 1);
	full_barrier(); /* pairs with the increment of process.unloading in dlclose */
	if (process_addresses_are_stable())
		return true;
	store(&hints->mask, 0);
	return false;
}

void hints_insert(struct hints *hints, const struct call *call, struct counter *counter)
{
	uint32_t mask = load(&hints->mask), first = call_hash(call) & mask;
	uint32_t victim = first ^ (1 + hints->fills % (WAYS - 1));

	if (!mask || hints_search(hints, call))
		return;
	for (uint32_t way = WAYS; way--;)
		if (first != way && !load(hints_slot(hints, first ^ way)))
			victim = first ^ way;
	move_to_front(hints, first, victim ? victim : first, counter);
	hints->fills++;
}
