/* SPDX-License-Identifier: MIT */
/*
 * A handler jumps out of the hook, out of its slow path too, 2,000 times. Counting must go on.
 *
 * expect: main=1 handler=2000 after=1000
 * tears: 2000
 */
#include "common.h"

LEAF(after)
MANY_CALLERS(many)
static sigjmp_buf landing;
static volatile sig_atomic_t handled;

NOINLINE void handler(int number)
{
	handled++;
	siglongjmp(landing, 1);
}

int main(void)
{
	signal(SIGALRM, handler);
	sigsetjmp(landing, 1);
	if (handled < 2000) {
		alarm_soon();
		for (;;)
			many();
	}
	CALL(1000, after);
	return 0;
}
