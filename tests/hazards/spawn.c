/* SPDX-License-Identifier: MIT */
/*
 * posix_spawn and system run no fork handlers, and system puts a shell in between.
 *
 * expect: main=3 parent=3 child=10
 */
#include "common.h"

LEAF(parent)

LEAF(child)

int main(int argc, char **argv)
{
	if (argc > 1) {
		CALL(5, child);
		return 0;
	}
	pid_t p;
	char *a[] = { argv[0], "2", 0 };
	if (posix_spawn(&p, argv[0], 0, 0, a, environ))
		return 1;
	wait(0);
	if (system("./t 2"))
		return 2;
	CALL(3, parent);
	return 0;
}
