/* SPDX-License-Identifier: MIT */
/*
 * A thread makes the first instrumented call of its life with about 1.5 KiB of stack left.
 *
 * build: $CC $SRC -o t -Wl,-z,now
 * expect: main=1 work=5
 */
#include "common.h"

LEAF(work)

UNTRACED static void *run(void *a)
{
	pthread_attr_t at;
	void *lo;
	size_t sz;
	pthread_getattr_np(pthread_self(), &at);
	pthread_attr_getstack(&at, &lo, &sz);
	volatile char *p = __builtin_alloca((char *)__builtin_frame_address(0) - (char *)lo - 1700);
	p[0] = 1;
	CALL(5, work);
	return (void *)(long)p[0];
}

int main(void)
{
	pthread_attr_t a;
	pthread_t t;
	pthread_attr_init(&a);
	pthread_attr_setstacksize(&a, 16384);
	if (pthread_create(&t, &a, run, 0))
		return 3;
	pthread_join(t, 0);
	return 0;
}
