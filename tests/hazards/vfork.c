/* SPDX-License-Identifier: MIT */
/*
 * A vfork child runs instrumented code in its parent's memory and TLS.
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
	if (!vfork()) {
		CALL(5, child);
		_exit(0);
	}
	wait(0);
	CALL(7, parent);
	return 0;
}
