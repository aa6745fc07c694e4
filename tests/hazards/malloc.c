/* SPDX-License-Identifier: MIT */
/*
 * It has its own instrumented malloc, which exits 3 if it is re-entered. Any call past ten is
 * ours.
 *
 * build: $CC -fno-builtin $SRC -o t
 * expect: main=1 malloc=10 carve=10 free=10
 */
#include "common.h"
static char pool[1 << 28] __attribute__((aligned(16)));
static size_t used;
static __thread int busy;

NOINLINE void *carve(size_t n)
{
	char *p = pool + __atomic_fetch_add(&used, 16 + ((n + 15) & ~15UL), __ATOMIC_RELAXED);
	*(size_t *)p = n;
	return p + 16;
}

NOINLINE void *malloc(size_t n)
{
	if (busy++)
		_exit(3);
	void *p = carve(n);
	busy--;
	return p;
}

NOINLINE void free(void *p)
{
	__asm__ volatile("");
}

NOINLINE void *calloc(size_t a, size_t b)
{
	return malloc(a * b);
}

NOINLINE void *realloc(void *o, size_t n)
{
	void *p = malloc(n);
	if (o) {
		size_t m = ((size_t *)o)[-2];
		memcpy(p, o, m < n ? m : n);
	}
	return p;
}

int main(void)
{
	for (int i = 0; i < 10; i++) {
		void *volatile p = malloc(8);
		free(p);
	}
	return 0;
}
