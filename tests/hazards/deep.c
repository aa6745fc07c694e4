/* SPDX-License-Identifier: MIT */
/*
 * Recursion that would overflow a fixed shadow stack.
 *
 * expect: main=1 down=5000 bottom=1
 */
#include "common.h"

LEAF(bottom)

NOINLINE void down(int n)
{
	if (n > 1)
		down(n - 1);
	else
		bottom();
	__asm__ volatile("");
}

int main(void)
{
	down(5000);
	return 0;
}
