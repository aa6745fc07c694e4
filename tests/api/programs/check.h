/* SPDX-License-Identifier: MIT */
#pragma once

#include <errno.h>
#include <hotorder.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))
#define UNTRACED __attribute__((no_instrument_function))
#define LEAF(name)                                 \
	static NOINLINE void name(void)            \
	{                                          \
		__asm__ volatile("" ::: "memory"); \
	}
#define ID(function) ((hotorder_id)(function))
#define CLIENT(...) \
	(&(const struct hotorder_client){ .size = sizeof(struct hotorder_client), __VA_ARGS__ })

#define CHECK(condition)                                                                    \
	do {                                                                                \
		if (!(condition)) {                                                         \
			dprintf(STDERR_FILENO, "%s:%d: not true: %s\n", __FILE__, __LINE__, \
				#condition);                                                \
			_exit(1);                                                           \
		}                                                                           \
	} while (0)

UNTRACED static inline size_t count_of(enum hotorder_kind kind, hotorder_id wanted)
{
	struct hotorder_enumerator *all;
	size_t count = 0;
	hotorder_id id;

	CHECK(!hotorder_enumerate(kind, &all));
	while (!hotorder_enumerator_next(all, 1, &id, NULL))
		count += !wanted || id == wanted;
	CHECK(!hotorder_enumerator_unref(all));
	return count;
}

UNTRACED static inline uint64_t calls_of(hotorder_id function)
{
	uint64_t calls = 0;

	CHECK(!hotorder_function_counts(function, &calls, NULL));
	return calls;
}
