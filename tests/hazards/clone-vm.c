/* SPDX-License-Identifier: MIT */
/*
 * A raw clone child shares its parent's memory and TLS, and both run one call site at once.
 *
 * expect: main=1 loop=3 both=2000001
 * log: lossy
 */
#include "common.h"

LEAF(both)
static char stack[1 << 18] __attribute__((aligned(16)));

NOINLINE int loop(void *count)
{
	CALL((long)count, both);
	return 0;
}

int main(void)
{
	loop((void *)1);
	if (clone(loop, stack + sizeof(stack), CLONE_VM | SIGCHLD, (void *)1000000) < 0)
		return 1;
	loop((void *)1000000);
	return wait(NULL) < 0;
}
