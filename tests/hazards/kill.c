/* SPDX-License-Identifier: MIT */
/*
 * It ends by SIGKILL.
 *
 * expect: main=1 work=100 die=1
 * status: 137
 */
#include "common.h"

LEAF(work)

NOINLINE void die(void)
{
	raise(SIGKILL);
}

int main(void)
{
	CALL(100, work);
	die();
	return 1;
}
