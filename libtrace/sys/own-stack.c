/* SPDX-License-Identifier: MIT */
#include "sys/own-stack.h"

#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "sys/imports.h"
#include "sys/process.h"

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
	int cancel_state, err;

	own_stack.work = work;
	own_stack.context = context;
	if (getcontext(&own_stack.ours))
		return -errno;
	own_stack.ours.uc_stack =
		(stack_t){ .ss_sp = own_stack.stack, .ss_size = sizeof(own_stack.stack) };
	own_stack.ours.uc_link = &own_stack.theirs;
	makecontext(&own_stack.ours, enter, 0);

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	err = (int)checked(swapcontext(&own_stack.theirs, &own_stack.ours));
	pthread_setcancelstate(cancel_state, NULL);
	return err;
}

static bool lock(bool wait)
{
	/* Before the lock is taken, so that a fork by another thread never inherits it held. */
	imports_syscall(SYS_madvise, (long)&process, sizeof(process), MADV_WIPEONFORK, 0);
	while (exchange(&process.own_stack_lock, 1)) {
		if (!wait)
			return false;
		imports_syscall(SYS_futex, (long)&process.own_stack_lock, FUTEX_WAIT_PRIVATE, 1, 0);
	}
	return true;
}

static void unlock(void)
{
	store(&process.own_stack_lock, 0);
	imports_syscall(SYS_futex, (long)&process.own_stack_lock, FUTEX_WAKE_PRIVATE, INT32_MAX, 0);
}

static int run(void (*work)(void *), void *context, bool wait)
{
	/* The raw call also blocks the signal by which glibc cancels a thread. */
	uint64_t all = UINT64_MAX, mask;
	int err = (int)imports_syscall(SYS_rt_sigprocmask, SIG_SETMASK, (long)&all, (long)&mask,
				       sizeof(mask));

	if (err)
		return err;
	err = -EBUSY;
	if (lock(wait)) {
		err = imports_bind();
		if (!err)
			err = run_on_own_stack(work, context);
		unlock();
	}
	imports_syscall(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof(mask));
	return err;
}

int own_stack_run(void (*work)(void *), void *context)
{
	return run(work, context, true);
}

int own_stack_try(void (*work)(void *), void *context)
{
	return run(work, context, false);
}
