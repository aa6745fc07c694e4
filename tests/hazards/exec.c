/* SPDX-License-Identifier: MIT */
/*
 * A failed exec, then an exec of itself: one process, two images, and no exit from the first.
 *
 * expect: main=2 before=3 between=4 after=5
 */
#include "common.h"

LEAF(before)

LEAF(between)

LEAF(after)

int main(int argc, char **argv)
{
	if (argc > 1) {
		CALL(5, after);
		return 0;
	}
	CALL(3, before);
	execl("./missing", "x", (char *)0);
	CALL(4, between);
	execl(argv[0], argv[0], "2", (char *)0);
	return 1;
}
