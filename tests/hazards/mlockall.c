/* SPDX-License-Identifier: MIT */
/*
 * Without privileges, it locks all its memory within the usual limit. Then the record grows,
 * threads start, and it maps some more.
 *
 * expect: main=1 many=1 leaf=4096 worker=12
 */
#include <sys/resource.h>

#include "common.h"

MANY_CALLERS(many)

static void *worker(void *unused)
{
	static int arrived;

	for (__atomic_add_fetch(&arrived, 1, __ATOMIC_RELAXED); *(volatile int *)&arrived < 12;)
		sched_yield();
	return unused;
}

int main(void)
{
	if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 8 << 20, 8 << 20 }) ||
	    (!geteuid() && setuid(65534)))
		return SKIP;
	if (mlockall(MCL_CURRENT | MCL_FUTURE))
		return 3;
	many();
	run_threads(12, worker);
	return mmap(NULL, 1 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
}
