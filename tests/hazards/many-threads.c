/* SPDX-License-Identifier: MIT */
/*
 * It has more threads at once than there are sets of counters.
 *
 * expect: main=1 run=2100 work=210000
 * log: lossy
 */
#include "common.h"

LEAF(work)
static pthread_barrier_t all_started;

NOINLINE void *run(void *unused)
{
	pthread_barrier_wait(&all_started);
	CALL(100, work);
	return unused;
}

int main(void)
{
	pthread_barrier_init(&all_started, NULL, 2100);
	run_threads(2100, run);
	return 0;
}
