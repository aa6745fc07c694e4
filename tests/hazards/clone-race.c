/* SPDX-License-Identifier: MIT */
/*
 * A raw clone child and its parent run one call site at the same time.
 *
 * expect: main=1 loop=3 both=2*RACE+1
 */
#include "common.h"

LEAF(both)

NOINLINE int loop(void *n)
{
	CALL((long)n, both);
	return 0;
}

static char stack[1 << 18] __attribute__((aligned(16)));

int main(void)
{
	long calls = race_calls();
	loop((void *)1);
	if (clone(loop, stack + sizeof stack, SIGCHLD, (void *)calls) < 0)
		return 1;
	loop((void *)calls);
	wait(0);
	return 0;
}
