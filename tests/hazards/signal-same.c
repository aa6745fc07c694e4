/* SPDX-License-Identifier: MIT */
/*
 * A handler runs the very call site that it interrupted.
 *
 * expect: main=1 handler=5000 caller=RACE+5000 shared=RACE+5000
 */
#include "common.h"

LEAF(shared)

NOINLINE void caller(void)
{
	shared();
	__asm__ volatile("");
}

static volatile int n;
static const struct itimerval once = { { 0, 0 }, { 0, 20 } };

NOINLINE void handler(int s)
{
	caller();
	if (++n < 5000)
		setitimer(ITIMER_REAL, &once, 0);
}

int main(void)
{
	long calls = race_calls();

	signal(SIGALRM, handler);
	setitimer(ITIMER_REAL, &once, 0);
	CALL(calls, caller);
	while (n < 5000) {
	}
	return 0;
}
