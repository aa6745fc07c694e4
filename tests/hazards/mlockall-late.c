/* SPDX-License-Identifier: MIT */
/*
 * It locks its memory within the usual limit once it has threads.
 *
 * expect: main=1 worker=8
 */
#include <sys/resource.h>

#include "common.h"

#define THREADS 8

static int arrived;

static void *worker(void *unused)
{
	__atomic_add_fetch(&arrived, 1, __ATOMIC_RELAXED);
	pause();
	return unused;
}

int main(void)
{
	if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 8 << 20, 8 << 20 }) ||
	    (!geteuid() && setuid(65534)))
		return SKIP;
	for (int i = 0; i < THREADS; i++)
		start_thread(worker);
	while (*(volatile int *)&arrived < THREADS)
		sched_yield();
	return mlockall(MCL_CURRENT) ? 3 : 0;
}
