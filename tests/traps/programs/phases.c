/* SPDX-License-Identifier: MIT */
/* Calls `early` for a while, then `late`, and `steady` throughout. With "many", 4,096 more. */
#include "check.h"

LEAF(once)
LEAF(early)
LEAF(late)
LEAF(steady)
MANY_CALLERS(many)

int main(int argc, char **argv)
{
	(void)argv;
	once();
	/* Begin as an interval does, so that none ends between the first two calls. */
	for (int i = 0; i < 200 && *(const volatile unsigned char *)once != 0xcc; i++)
		usleep(1000);
	for (int i = 0; i < 60; i++) {
		(i < 30 ? early : late)();
		steady();
		if (argc > 1)
			many();
		usleep(10000);
	}
	return 0;
}
