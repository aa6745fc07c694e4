/* SPDX-License-Identifier: MIT */
/*
 * The hook fires for an inlined body whose out-of-line copy never runs.
 *
 * counts: inlined
 * expect: main=1 real=10 tiny=10
 */
#include "common.h"
static volatile int x;

static inline __attribute__((always_inline)) void tiny(void)
{
	x++;
}

NOINLINE void real(void)
{
	tiny();
}

int main(void)
{
	CALL(10, real);
	return 0;
}
