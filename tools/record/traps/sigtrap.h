/* SPDX-License-Identifier: MIT */
/* Keeps the program's own use of SIGTRAP from being changed by ours. */
#pragma once

#include <signal.h>

#include "arch/signal-action.h"
#include "record/traps/space.h"

/* A stopped thread, with what we know of it. */
struct signal_state {
	pid_t thread;
	int *status; /* as for tracee_call() */
	struct space *space;
	struct signal_action *action; /* of its process, for SIGTRAP */
	uint64_t *mask; /* of its blocked signals, when we last looked */
	bool ran_our_call; /* it is no longer at its stop, and has no signal to be given */
};

static inline bool trap_action_is_default(const struct signal_action *action)
{
	return !action->handler;
}

/* After an exec, or a clone() that drops handlers. */
void trap_action_reset(struct signal_action *action);

/* Finds out an action that was set while we were not looking. Returns false if it cannot. */
bool sigtrap_learn(struct signal_state *state, int kept_signal);

/* After a trap of ours. With `is_owed`, the program had a SIGTRAP of its own pending. */
void sigtrap_undo(struct signal_state *state, bool is_owed);

/* Puts the action back if a trap of any thread has reset it. */
void sigtrap_repair(struct signal_state *state);

/* Before a SIGTRAP that is the program's. */
void sigtrap_prepare_delivery(struct signal_state *state, const siginfo_t *info);
