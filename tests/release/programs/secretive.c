/* SPDX-License-Identifier: MIT */
/* Closes its memory to tracers, as key agents do, and forks. It prints its effective user. */
#include <sys/prctl.h>

#include "check.h"

LEAF(in_parent)
LEAF(in_child)

int main(int argc, char **argv)
{
	pid_t child;

	prctl(PR_SET_DUMPABLE, 0);
	child = fork();
	if (!child) {
		in_child();
		_exit(0);
	}
	check_child(child);
	in_parent();
	return printf("%d %d %s %s\n", geteuid(), argc, argv[argc - 1], getenv("WORD")) < 0;
}
