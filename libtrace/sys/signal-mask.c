/* SPDX-License-Identifier: MIT */
#include "sys/signal-mask.h"

#include <sys/syscall.h>

#include "sys/imports.h"

#define KERNEL_MASK_BYTES 8

/* libc's functions may be the program's, as long as the run has not started. */
#define BIT(number) (1UL << ((number)-1))
#define FIRST_WORD(mask) (*(unsigned long *)(mask))
#define OPENED (BIT(SIGBUS) | BIT(SIGSTKFLT))
#define WITNESSES (BIT(SIGSEGV) | BIT(SIGPWR))

static bool is_spared(const sigset_t *mask)
{
	return (FIRST_WORD(mask) & (OPENED | WITNESSES)) == WITNESSES;
}

bool signal_mask_spare(sigset_t *mask)
{
	if (~FIRST_WORD(mask) & (OPENED | WITNESSES))
		return false;
	FIRST_WORD(mask) &= ~OPENED;
	return true;
}

bool signal_mask_restore(sigset_t *mask)
{
	if (!is_spared(mask))
		return false;
	FIRST_WORD(mask) |= OPENED;
	return true;
}

NOINLINE void signal_mask_convert_own(bool (*convert)(sigset_t *mask))
{
	sigset_t mask;

	if (!imports_syscall(SYS_rt_sigprocmask, SIG_BLOCK, 0, (long)&mask, KERNEL_MASK_BYTES) &&
	    convert(&mask))
		imports_syscall(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, KERNEL_MASK_BYTES);
}

static void apply(sigset_t *mask, int how, const sigset_t *set)
{
	for (size_t i = 0; i < KERNEL_MASK_BYTES; i++) {
		uint8_t *byte = (uint8_t *)mask + i, bits = ((const uint8_t *)set)[i];

		*byte = how == SIG_BLOCK ? *byte | bits : *byte & (uint8_t)~bits;
	}
}

int signal_mask_change(mask_call *call, int how, const sigset_t *set, sigset_t *old)
{
	unsigned long named = set ? FIRST_WORD(set) & (OPENED | WITNESSES) : 0;
	sigset_t new;
	int result;

	if (named && how == SIG_SETMASK) {
		new = *set;
	} else if (named && (how == SIG_BLOCK || how == SIG_UNBLOCK)) {
		sigemptyset(&new);
		call(SIG_BLOCK, NULL, &new);
		signal_mask_restore(&new);
		apply(&new, how, set);
		how = SIG_SETMASK;
	} else {
		named = 0;
	}
	if (named)
		signal_mask_spare(&new);
	result = call(how, named ? &new : set, old);
	if (!result && old)
		signal_mask_restore(old);
	return result;
}

/* A handler is shown the mask from before the wait, which must not pass for the one in force. */
int signal_mask_suspend(suspend_call *call, const sigset_t *mask)
{
	sigset_t during = *mask;
	int result;

	if (signal_mask_spare(&during) || FIRST_WORD(mask) & BIT(SIGBUS))
		return call(&during);
	signal_mask_convert_own(signal_mask_restore);
	result = call(mask);
	signal_mask_convert_own(signal_mask_spare);
	return result;
}
