/* SPDX-License-Identifier: MIT */
/*
 * An ifunc resolver calls the hook during relocation, before libc and TLS are set up.
 *
 * expect: main=1 pick=1 impl=5
 */
#include "common.h"

LEAF(impl)

NOINLINE void (*pick(void))(void)
{
	return impl;
}

void api(void) __attribute__((ifunc("pick")));

int main(void)
{
	CALL(5, api);
	return 0;
}
