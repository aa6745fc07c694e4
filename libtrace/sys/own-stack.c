/* SPDX-License-Identifier: MIT */
#include "sys/own-stack.h"

#include <pthread.h>
#include <ucontext.h>

#include "sys/imports.h"
#include "sys/process.h"
#include "sys/seccomp.h"
#include "sys/turn.h"

#define STACK_BYTES (64 << 10)

static struct {
	void (*work)(void *);
	void *context;
	ucontext_t ours, theirs;
	char stack[STACK_BYTES];
} own_stack;

static void enter(void)
{
	own_stack.work(own_stack.context);
}

static NOINLINE int run_on_own_stack(void (*work)(void *), void *context)
{
	own_stack.work = work;
	own_stack.context = context;
	if (getcontext(&own_stack.ours))
		return -errno;
	own_stack.ours.uc_stack =
		(stack_t){ .ss_sp = own_stack.stack, .ss_size = sizeof(own_stack.stack) };
	own_stack.ours.uc_link = &own_stack.theirs;
	makecontext(&own_stack.ours, enter, 0);

	return (int)checked(swapcontext(&own_stack.theirs, &own_stack.ours));
}

int own_stack_run(void (*work)(void *), void *context)
{
	static THREAD_LOCAL bool is_inside;
	int cancel_state = PTHREAD_CANCEL_DISABLE, err;
	struct turn turn;

	if (is_inside) {
		work(context);
		return 0;
	}
	seccomp_inspect();
	turn = turn_take(&process.own_stack_lock);
	is_inside = true;
	err = imports_bind();
	if (!err)
		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	if (!err && process_is_sandboxed())
		work(context); /* swapcontext makes a system call */
	else if (!err)
		err = run_on_own_stack(work, context);
	is_inside = false;
	/* An asynchronous request that came meanwhile ends the thread as soon as it is allowed to.
	 */
	turn_unlock(&turn);
	if (cancel_state != PTHREAD_CANCEL_DISABLE)
		pthread_setcancelstate(cancel_state, NULL);
	turn_end(&turn);
	return err;
}
