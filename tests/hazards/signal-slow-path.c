/* SPDX-License-Identifier: MIT */
/*
 * Handlers interrupt the registration of thousands of calls, and register the same ones.
 *
 * expect: main=1 handler=40 many=80 many_0000=80 many_7777=80 leaf=327680
 */
#include "common.h"

MANY_CALLERS(many)
static volatile sig_atomic_t handled;

NOINLINE void handler(int number)
{
	many();
	if (++handled < 40)
		alarm_soon();
}

int main(void)
{
	signal(SIGALRM, handler);
	alarm_soon();
	CALL(40, many);
	while (handled < 40)
		;
	return 0;
}
