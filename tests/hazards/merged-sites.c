/* SPDX-License-Identifier: MIT */
/*
 * The compiler may give two inlined bodies one call of the hook.
 *
 * counts: inlined
 * expect: main=1 choose=30 left=10 right=20
 */
#include "common.h"

static inline __attribute__((always_inline)) void left(void)
{
}

static inline __attribute__((always_inline)) void right(void)
{
}

NOINLINE void choose(int which)
{
	if (which)
		right();
	else
		left();
}

int main(void)
{
	for (volatile int i = 0; i < 30; i++)
		choose(i % 3);
	return 0;
}
