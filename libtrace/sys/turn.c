/* SPDX-License-Identifier: MIT */
#include "sys/turn.h"

#include <linux/futex.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "sys/imports.h"
#include "sys/message.h"
#include "sys/process.h"

enum { FREE, TAKEN, AWAITED };

static void await(uint32_t *lock)
{
	while (exchange(lock, AWAITED))
		if (!process_is_sandboxed())
			imports_syscall(SYS_futex, (long)lock, FUTEX_WAIT_PRIVATE, AWAITED, 0);
}

struct turn turn_take(uint32_t *lock)
{
	/* The raw call also blocks glibc's cancellation. For the others, see signal-mask.h. */
	static const uint64_t held = ~(SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGSTKFLT));
	struct turn turn = { .lock = lock };

	turn.is_masked = !process_is_sandboxed() &&
			 !imports_syscall(SYS_rt_sigprocmask, SIG_BLOCK, (long)&held,
					  (long)&turn.mask, sizeof(held));
	if (!lock)
		return turn;
	/* Before the lock is taken, so that a fork by another thread never inherits it held. */
	if (!process_is_sandboxed())
		imports_syscall(SYS_madvise, (long)&process, sizeof(process), MADV_WIPEONFORK, 0);
	if (!compare_swap(lock, FREE, TAKEN))
		await(lock);
	return turn;
}

void turn_unlock(struct turn *turn)
{
	if (turn->lock && exchange(turn->lock, FREE) == AWAITED && !process_is_sandboxed())
		imports_syscall(SYS_futex, (long)turn->lock, FUTEX_WAKE_PRIVATE, INT32_MAX, 0);
	turn->lock = NULL;
}

void turn_end(struct turn *turn)
{
	turn_unlock(turn);
	if (turn->is_masked)
		imports_syscall(SYS_rt_sigprocmask, SIG_SETMASK, (long)&turn->mask, 0,
				sizeof(turn->mask));
}
