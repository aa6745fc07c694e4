/* SPDX-License-Identifier: MIT */
/*
 * unshare(CLONE_NEWUSER) fails with EINVAL in a process that has a second thread.
 *
 * expect: main=1 before=3 after=5
 */
#include "common.h"

LEAF(before)

LEAF(after)

int main(void)
{
	CALL(3, before);
	if (unshare(CLONE_NEWUSER))
		return errno == EINVAL ? 3 : SKIP;
	CALL(5, after);
	return 0;
}
