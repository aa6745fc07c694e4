/* SPDX-License-Identifier: MIT */
/*
 * A child in new PID, time, mount and user namespaces, and with no files in sight, races with
 * its parent.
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
	int status;
	loop(1);
	(void)mkdir("empty", 0755);
	if (unshare(CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWTIME))
		return SKIP;
	if (!fork()) {
		loop(calls);
		return chroot("empty");
	}
	loop(calls);
	return wait(&status) < 0 || status;
}
