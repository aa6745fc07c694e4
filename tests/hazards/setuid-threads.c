/* SPDX-License-Identifier: MIT */
/*
 * It drops root, and makes threads and children afterwards.
 *
 * expect: main=1 run=9 work=90000
 */
#include "common.h"

LEAF(work)

NOINLINE void *run(void *unused)
{
	CALL(10000, work);
	return unused;
}

int main(void)
{
	if (setgid(65534) || setuid(65534))
		return SKIP;
	run_threads(4, run);
	if (!fork()) {
		run_threads(4, run);
		run(NULL);
		return 0;
	}
	return wait(NULL) < 0;
}
