/* SPDX-License-Identifier: MIT */
/*
 * Before its first instrumented call, it overwrites and clears its environment, and changes
 * directory.
 *
 * expect: work=5
 */
#include "common.h"

LEAF(work)

UNTRACED int main(void)
{
	for (char **entry = environ; *entry; entry++)
		memset(*entry, 'x', strlen(*entry));
	if (clearenv() || chdir("/"))
		return 1;
	CALL(5, work);
	return 0;
}
