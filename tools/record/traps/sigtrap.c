/* SPDX-License-Identifier: MIT */
/*
 * If a thread reaches a trap with SIGTRAP blocked or ignored, the kernel unblocks
 * it and resets its action before we hear of it, and keeps no note of either. So
 * we must know both beforehand, from watching system calls, and put them back.
 */
#include "record/traps/sigtrap.h"

#define TRAP_BIT SIGNAL_BIT(SIGTRAP)
#define IGNORE ((uintptr_t)SIG_IGN)
#define MOST_SIGNALS 32

void trap_action_reset(struct signal_action *action)
{
	*action = (struct signal_action){ .handler = action->handler == IGNORE ? IGNORE : 0 };
}

/* Has the thread set its action, or tell it, through the free part of its stack. */
static bool call_sigaction(struct signal_state *state, bool set, int kept_signal)
{
	struct vdso_code vdso_code = space_vdso_code(state->space, state->thread);
	int memory = state->space->memory;
	struct registers registers;
	uint64_t scratch;
	bool done;

	if (!vdso_code.system_call || !registers_read(state->thread, &registers))
		return false;
	scratch = registers_scratch_address(&registers);
	if (!signal_action_write(state->action, memory, scratch, vdso_code.is_32_bit))
		return false;
	state->ran_our_call = true;
	done = tracee_call(state->thread, vdso_code,
			   &(struct injected_call){ CALL_SIGACTION,
						    { SIGTRAP, set ? scratch : 0, set ? 0 : scratch,
						      sizeof(state->action->mask) } },
			   1, kept_signal, state->status);
	/* It may have been in a call of its own, which is restarted only on the way to a stop. */
	tracee_interrupt(state->thread);
	return done &&
	       (set || signal_action_read(state->action, memory, scratch, vdso_code.is_32_bit));
}

/* The program's seccomp filter may kill for our call. Only root can have it passed over. */
static bool call_if_safe(struct signal_state *state, bool set, int kept_signal)
{
	bool done;

	if (!thread_has_own_filter(state->thread))
		return call_sigaction(state, set, kept_signal);
	if (!tracee_suspend_seccomp(state->thread, true))
		return false;
	done = call_sigaction(state, set, kept_signal);
	tracee_suspend_seccomp(state->thread, false);
	return done;
}

bool sigtrap_learn(struct signal_state *state, int kept_signal)
{
	struct thread_status status;

	if (!trap_action_is_default(state->action) || !thread_status_read(state->thread, &status))
		return true;
	if (status.ignored & TRAP_BIT)
		state->action->handler = IGNORE;
	return !(status.caught & TRAP_BIT) || call_if_safe(state, false, kept_signal);
}

static bool action_was_reset(const struct signal_state *state)
{
	struct thread_status status;

	return !trap_action_is_default(state->action) &&
	       thread_status_read(state->thread, &status) &&
	       !((status.caught | status.ignored) & TRAP_BIT);
}

/* The mask has changed unseen in a signal handler, and where system calls are not watched. */
static bool was_blocked(const struct signal_state *state, uint64_t mask)
{
	uint64_t known = *state->mask;

	if ((known & ~TRAP_BIT) == mask)
		return known & TRAP_BIT;
	if (state->action->handler > IGNORE)
		return action_was_reset(state);
	return __builtin_popcountll(mask) > MOST_SIGNALS ||
	       (known & TRAP_BIT && !(known & ~TRAP_BIT & ~mask));
}

void sigtrap_undo(struct signal_state *state, bool is_owed)
{
	uint64_t mask;

	if (!tracee_get_mask(state->thread, &mask))
		return;
	if (was_blocked(state, mask)) {
		mask |= TRAP_BIT;
		tracee_set_mask(state->thread, mask);
	}
	*state->mask = mask;
	if (state->action->handler == IGNORE || (state->action->handler && mask & TRAP_BIT))
		call_if_safe(state, true, is_owed && !state->ran_our_call ? SIGTRAP : 0);
}

void sigtrap_repair(struct signal_state *state)
{
	if (action_was_reset(state))
		call_if_safe(state, true, 0);
}

void sigtrap_prepare_delivery(struct signal_state *state, const siginfo_t *info)
{
	struct signal_action *action = state->action;
	bool is_fatal = info->si_code > 0 && (*state->mask & TRAP_BIT || action->handler == IGNORE);

	if (is_fatal || trap_action_is_default(action))
		return;
	/* By another thread's trap that we have yet to see, or one that we could not undo. */
	if (action_was_reset(state) && call_sigaction(state, true, SIGTRAP))
		return;
	if (action->handler == IGNORE)
		return;
	*state->mask |= action->mask | (action->flags & SA_NODEFER ? 0 : TRAP_BIT);
	if (action->flags & SA_RESETHAND)
		action->handler = 0;
}
