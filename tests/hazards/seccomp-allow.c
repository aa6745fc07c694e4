/* SPDX-License-Identifier: MIT */
/*
 * A filter allows only exit. It comes before the first instrumented call.
 *
 * expect: after_0000=1 after_7777=1 leaf=4096
 */
#include "common.h"
#include "sandbox.h"

MANY_CALLERS(after)

UNTRACED int main(void)
{
	if (filter_calls(ALLOW_ONLY, SYS_exit_group, SYS_exit_group))
		return SKIP;
	after();
	return 0;
}
