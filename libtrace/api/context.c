/* SPDX-License-Identifier: MIT */
#include "api/context.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "count/early-calls.h"
#include "count/run.h"
#include "sys/process.h"

#define COOKIE(guard) ((uintptr_t)(guard) ^ (uintptr_t)0x6b8f3a51c4d2e907)
#define SURELY_MAPPED_DISTANCE (32 << 10)
#define WAIT_STEP_NS 100000
#define WAIT_STEPS 7000
#define SPINS_PER_STEP 100000

static THREAD_LOCAL struct guard *innermost[HOTORDER_IN_HOOK + 1];

void guard_enter(struct guard *guard, enum hotorder_context kind)
{
	*guard = (struct guard){ COOKIE(guard), innermost[kind], kind };
	store(&innermost[kind], guard);
}

void guard_leave(struct guard *guard)
{
	store(&innermost[guard->kind], guard->outer == guard ? NULL : guard->outer);
	guard->cookie = 0;
}

static bool is_on_signal_stack_without(uintptr_t address)
{
	stack_t stack;

	return !process_is_sandboxed() && !sigaltstack(NULL, &stack) &&
	       stack.ss_flags & SS_ONSTACK && address - (uintptr_t)stack.ss_sp >= stack.ss_size;
}

static bool is_live(const struct guard *guard)
{
	uintptr_t here = (uintptr_t)__builtin_frame_address(0), there = (uintptr_t)guard;

	if (here > there)
		return is_on_signal_stack_without(there) && process_can_read(guard) &&
		       guard->cookie == COOKIE(guard);
	/* Far away, it may be on a coroutine's stack that has been freed. */
	if (there - here > SURELY_MAPPED_DISTANCE && !process_can_read(guard))
		return false;
	return guard->cookie == COOKIE(guard);
}

bool context_is(enum hotorder_context kind)
{
	if (innermost[kind] && !is_live(innermost[kind]))
		innermost[kind] = NULL;
	return innermost[kind];
}

enum hotorder_context hotorder_context(void)
{
	if (early_phase())
		return HOTORDER_IN_HOOK;
	KEEP_ERRNO;

	if (context_is(HOTORDER_IN_HOOK))
		return HOTORDER_IN_HOOK;
	return context_is(HOTORDER_IN_CALLBACK) ? HOTORDER_IN_CALLBACK : HOTORDER_OUTSIDE;
}

int api_begin(enum hotorder_context safe_up_to)
{
	if (!run_start())
		return -ENODEV;
	return safe_up_to < HOTORDER_IN_HOOK && hotorder_context() > safe_up_to ? -EDEADLK : 0;
}

/* What we wait for may have been cancelled, or have jumped away, so never for ever. */
bool api_wait_until_clear(const uint32_t *word, uint32_t bits)
{
	static const long step[2] = { 0, WAIT_STEP_NS };

	for (int i = 0; i < WAIT_STEPS && load(word) & bits; i++) {
		if (!process_is_sandboxed())
			syscall(SYS_nanosleep, step, NULL);
		else
			for (int spin = 0; spin < SPINS_PER_STEP && load(word) & bits; spin++)
				;
	}
	return !(load(word) & bits);
}
