/* SPDX-License-Identifier: MIT */
/* The libc calls through which a program would see, or undo, our watch for SIGBUS. */
#include "entry/next.h"
#include "sys/bus-error.h"

WRAP(action_call, sigaction);

int wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
	return bus_error_set_action(NEXT_AS(wrap_sigaction, "sigaction"), number, action, old);
}

#define WRAP_MASK(name)                                                                \
	WRAP(mask_call, name);                                                         \
	int wrap_##name(int how, const sigset_t *set, sigset_t *old)                   \
	{                                                                              \
		return bus_error_set_mask(NEXT_AS(wrap_##name, #name), how, set, old); \
	}

WRAP_MASK(sigprocmask)
WRAP_MASK(pthread_sigmask)

WRAP(suspend_call, sigsuspend);

int wrap_sigsuspend(const sigset_t *mask)
{
	return bus_error_suspend(NEXT_AS(wrap_sigsuspend, "sigsuspend"), mask);
}

#define WRAP_HANDLER(name)                                                                 \
	WRAP(handler_call, name);                                                          \
	sighandler_t wrap_##name(int number, sighandler_t handler)                         \
	{                                                                                  \
		return bus_error_set_handler(NEXT_AS(wrap_##name, #name),                  \
					     NEXT_AS(wrap_sigaction, "sigaction"), number, \
					     handler);                                     \
	}

WRAP_HANDLER(signal)
WRAP_HANDLER(__sysv_signal) /* which signal() is in a strictly standard build */
WRAP_HANDLER(sysv_signal)
WRAP_HANDLER(bsd_signal)
WRAP_HANDLER(sigset)
