/* SPDX-License-Identifier: MIT */
/*
 * Threads and children are made under a filter that kills for calls which only we would make.
 *
 * expect: main=1 run=81 work=81000
 * log: lossy
 */
#include "common.h"
#include "sandbox.h"

LEAF(work)

NOINLINE void *run(void *unused)
{
	CALL(1000, work);
	return unused;
}

int main(void)
{
	if (filter_calls(KILL, SYS_get_robust_list, SYS_sched_getscheduler) ||
	    filter_calls(KILL, SYS_execve, SYS_openat))
		return SKIP;
	for (int i = 0; i < 10; i++)
		run_threads(8, run);
	if (!fork())
		return run(NULL) != NULL;
	return wait(NULL) < 0;
}
