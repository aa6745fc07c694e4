/* SPDX-License-Identifier: MIT */
/*
 * 2,000 exceptions: gcc runs the exit hooks as it unwinds, and clang does not.
 *
 * expect: main=1 outer=2000 inner=2000 after=5
 */
#include "common.h"
extern "C" {
LEAF(after)

NOINLINE void inner(void)
{
	throw 1;
}

NOINLINE void outer(void)
{
	inner();
}
}

int main()
{
	for (int i = 0; i < 2000; i++)
		try {
			outer();
		} catch (int) {
		}
	CALL(5, after);
	return 0;
}
