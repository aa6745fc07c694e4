/* SPDX-License-Identifier: MIT */
/*
 * It ends by abort, so no exit handler or destructor runs.
 *
 * expect: main=1 work=100 die=1
 * status: 134
 */
#include "common.h"

LEAF(work)

NOINLINE void die(void)
{
	abort();
}

int main(void)
{
	CALL(100, work);
	die();
	return 1;
}
