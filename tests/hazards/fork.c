/* SPDX-License-Identifier: MIT */
/*
 * Calls that were made before a fork must not be counted twice.
 *
 * expect: main=1 before=3 child=5 parent=7
 */
#include "common.h"

LEAF(before)

LEAF(child)

LEAF(parent)

int main(void)
{
	CALL(3, before);
	if (!fork()) {
		CALL(5, child);
		return 0;
	}
	wait(0);
	CALL(7, parent);
	return 0;
}
