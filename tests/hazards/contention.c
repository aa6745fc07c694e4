/* SPDX-License-Identifier: MIT */
/*
 * Four threads and a forked child race to register and count the same calls.
 *
 * expect: main=1 run=5 a=100000 b=100000 c=100000
 */
#include "common.h"

LEAF(a)

LEAF(b)

LEAF(c)

NOINLINE void *run(void *p)
{
	for (int i = 0; i < 20000; i++) {
		a();
		b();
		c();
	}
	return 0;
}

int main(void)
{
	pthread_t t[4];
	for (int i = 0; i < 4; i++)
		pthread_create(t + i, 0, run, 0);
	if (!fork()) {
		run(0);
		_exit(0);
	}
	for (int i = 0; i < 4; i++)
		pthread_join(t[i], 0);
	wait(0);
	return 0;
}
