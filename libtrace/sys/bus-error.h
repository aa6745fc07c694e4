/* SPDX-License-Identifier: MIT */
/*
 * Outliving the loss of a mapped file.
 *
 * A store into a file that has been cut short, or that a full copy-on-write disk
 * cannot hold, raises SIGBUS. So a recorded process has our handler in front of the
 * program's own action, and does not block that signal along with all others.
 * Through libc, the program still sees the action and the mask that it has set.
 */
#pragma once

#include "sys/signal-mask.h"

/* Returns whether the address was ours, and can now be used again. */
typedef bool bus_error_cure(uintptr_t address);

/* The caller is inside own_stack_run(). */
void bus_error_watch(bus_error_cure *cure);

/* For a thread that may have been given its mask past us, or before the watch began. */
void bus_error_watch_thread(void);

/* These stand in for libc's calls, and do their work through them. */
typedef int action_call(int number, const struct sigaction *action, struct sigaction *old);
typedef sighandler_t handler_call(int number, sighandler_t handler);

int bus_error_set_action(action_call *call, int number, const struct sigaction *action,
			 struct sigaction *old);
int bus_error_set_mask(mask_call *call, int how, const sigset_t *set, sigset_t *old);
int bus_error_suspend(suspend_call *call, const sigset_t *mask);
sighandler_t bus_error_set_handler(handler_call *call, action_call *act, int number,
				   sighandler_t handler);
