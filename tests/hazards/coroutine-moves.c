/* SPDX-License-Identifier: MIT */
/*
 * A coroutine is resumed by a new thread each time.
 *
 * expect: main=1 coroutine=1 resume=100 work=100000
 */
#include "common.h"

LEAF(work)
static ucontext_t outside, inside;
static char stack[1 << 18];

NOINLINE void coroutine(void)
{
	for (;;) {
		CALL(1000, work);
		swapcontext(&inside, &outside);
	}
}

NOINLINE void *resume(void *unused)
{
	swapcontext(&outside, &inside);
	return unused;
}

int main(void)
{
	getcontext(&inside);
	inside.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	makecontext(&inside, coroutine, 0);
	for (int i = 0; i < 100; i++)
		run_threads(1, resume);
	return 0;
}
