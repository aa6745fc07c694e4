/* SPDX-License-Identifier: MIT */
/*
 * It drops root, and can then no longer write in the data directory.
 *
 * expect: main=1 before=3 after=100000
 */
#include "common.h"

LEAF(before)

LEAF(after)

int main(void)
{
	CALL(3, before);
	if (setgid(65534) || setuid(65534))
		return SKIP;
	CALL(100000, after);
	return 0;
}
