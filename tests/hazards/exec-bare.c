/* SPDX-License-Identifier: MIT */
/*
 * An image that is exec'd with no environment is not recorded: we never inject ourselves again.
 *
 * expect: main=1 before=3 after=0
 */
#include "common.h"

LEAF(before)
LEAF(after)

int main(int argc, char **argv)
{
	if (argc > 1) {
		CALL(5, after);
		return *environ != NULL;
	}
	CALL(3, before);
	execle(argv[0], argv[0], "again", (char *)NULL, (char *[]){ NULL });
	return 1;
}
