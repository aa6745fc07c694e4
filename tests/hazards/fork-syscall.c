/* SPDX-License-Identifier: MIT */
/*
 * The clone system call is made directly, and both processes run one call site at once.
 *
 * expect: main=1 loop=3 both=2*RACE+1
 */
#include "common.h"

LEAF(both)

NOINLINE void loop(long count)
{
	CALL(count, both);
}

int main(void)
{
	long calls = race_calls();
	long child;
	loop(1);
	child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
	loop(calls);
	if (!child)
		_exit(0);
	return wait(NULL) < 0;
}
