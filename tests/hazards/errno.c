/* SPDX-License-Identifier: MIT */
/*
 * errno survives the first call of a run and of a thread, and the growth of every table.
 *
 * expect: many=5 leaf=20480
 */
#include "common.h"

MANY_CALLERS(many)

UNTRACED static void *check(void *unused)
{
	errno = EDOM;
	many();
	if (errno != EDOM)
		_exit(3);
	return unused;
}

UNTRACED int main(void)
{
	if (errno)
		return 2;
	check(NULL);
	for (int i = 0; i < 4; i++)
		run_threads(1, check);
	return 0;
}
