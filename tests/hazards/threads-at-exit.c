/* SPDX-License-Identifier: MIT */
/*
 * main returns while one thread is parked and another is still making calls.
 *
 * expect: main=1 parked=1 busy=1 work=1000
 * tears: 1
 */
#include "common.h"

LEAF(work)

LEAF(spin)
static int ready;

NOINLINE void *parked(void *a)
{
	CALL(1000, work);
	__atomic_add_fetch(&ready, 1, __ATOMIC_SEQ_CST);
	for (;;)
		pause();
}

NOINLINE void *busy(void *a)
{
	__atomic_add_fetch(&ready, 1, __ATOMIC_SEQ_CST);
	for (;;)
		spin();
}

int main(void)
{
	pthread_t t;
	pthread_create(&t, 0, parked, 0);
	pthread_create(&t, 0, busy, 0);
	while (__atomic_load_n(&ready, __ATOMIC_SEQ_CST) < 2)
		usleep(500);
	return 0;
}
