/* SPDX-License-Identifier: MIT */
/*
 * Calls `early` for five rounds, then `late` for five, and `steady` in each. With "many" it
 * calls 4,096 more, for three rounds. A round begins when the traps have been armed again.
 */
#include "check.h"

LEAF(once)
LEAF(early)
LEAF(late)
LEAF(steady)
MANY_CALLERS(many)

int main(int argc, char **argv)
{
	int rounds = argc > 1 ? 3 : 10;

	(void)argv;
	once();
	for (int i = 0; i < rounds; i++) {
		while (*(const volatile unsigned char *)steady != 0xcc)
			usleep(1000);
		(i < 5 ? early : late)();
		if (argc > 1)
			many();
		steady();
	}
	return 0;
}
