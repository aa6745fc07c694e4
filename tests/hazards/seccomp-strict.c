/* SPDX-License-Identifier: MIT */
/*
 * In strict mode, any system call but read, write and exit is fatal.
 *
 * expect: main=1 before=3 after_0000=1 after_7777=1 leaf=4096
 */
#include "common.h"
#include "sandbox.h"

LEAF(before)
MANY_CALLERS(after)

int main(void)
{
	CALL(3, before);
	if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT))
		return SKIP;
	after();
	return (int)syscall(SYS_exit, 0);
}
