/* SPDX-License-Identifier: MIT */
/*
 * longjmp skips the exit hook, 2,000 times.
 *
 * expect: main=1 outer=2000 inner=2000 after=5
 */
#include "common.h"
static jmp_buf jb;
LEAF(after)

NOINLINE void inner(void)
{
	longjmp(jb, 1);
}

NOINLINE void outer(void)
{
	inner();
}

int main(void)
{
	for (volatile int i = 0; i < 2000; i++)
		if (!setjmp(jb))
			outer();
	CALL(5, after);
	return 0;
}
