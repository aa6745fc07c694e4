/* SPDX-License-Identifier: MIT */
/*
 * It ends by _exit, so no exit handler or destructor runs.
 *
 * expect: main=1 work=100 die=1
 */
#include "common.h"

LEAF(work)

NOINLINE void die(void)
{
	_exit(0);
}

int main(void)
{
	CALL(100, work);
	die();
	return 1;
}
