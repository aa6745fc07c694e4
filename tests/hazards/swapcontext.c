/* SPDX-License-Identifier: MIT */
/*
 * One thread has two stacks, so entries and exits do not nest.
 *
 * expect: main=1 co=1 yield_co=100 resume=100 co_work=100 main_work=100
 */
#include "common.h"
static ucontext_t m, k;
static char st[1 << 18];
LEAF(co_work)

LEAF(main_work)

NOINLINE void yield_co(void)
{
	swapcontext(&k, &m);
}

NOINLINE void resume(void)
{
	swapcontext(&m, &k);
}

NOINLINE void co(void)
{
	for (;;) {
		co_work();
		yield_co();
	}
}

int main(void)
{
	getcontext(&k);
	k.uc_stack.ss_sp = st;
	k.uc_stack.ss_size = sizeof st;
	makecontext(&k, co, 0);
	for (int i = 0; i < 100; i++) {
		resume();
		main_work();
	}
	return 0;
}
