/* SPDX-License-Identifier: MIT */
/*
 * It ends by SIGSEGV.
 *
 * expect: main=1 work=100 die=1
 * status: 139
 */
#include "common.h"

LEAF(work)

NOINLINE void die(void)
{
	*(volatile int *)8 = 1;
}

int main(void)
{
	CALL(100, work);
	die();
	return 1;
}
