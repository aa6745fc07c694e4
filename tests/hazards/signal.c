/* SPDX-License-Identifier: MIT */
/*
 * An instrumented handler interrupts the hook, exactly 2,000 times.
 *
 * expect: main=1 handler=2000 in_handler=2000
 */
#include "common.h"

LEAF(spin)

LEAF(in_handler)

static volatile int n;
static const struct itimerval once = { { 0, 0 }, { 0, 20 } };

NOINLINE void handler(int s)
{
	in_handler();
	if (++n < 2000)
		setitimer(ITIMER_REAL, &once, 0);
}

int main(void)
{
	signal(SIGALRM, handler);
	setitimer(ITIMER_REAL, &once, 0);
	while (n < 2000)
		spin();
	return 0;
}
