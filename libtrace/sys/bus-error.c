/* SPDX-License-Identifier: MIT */
#include "sys/bus-error.h"

#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "sys/process.h"

/* Ours differ from the program's in these. */
#define OWN_FLAGS (SA_SIGINFO | SA_RESETHAND)
#define DEFAULT_FLAGS (SA_SIGINFO | SA_ONSTACK | SA_RESTART)

static bus_error_cure *cure;
static bool is_watching;

typedef void signal_handler(int number, siginfo_t *info, void *context);

/*
 * The kernel holds the rest of the program's action, and by which of our handlers it
 * has, which of these is meant. So a vfork child does not change its parent's.
 */
static struct their_action {
	signal_handler *handler;
	unsigned int flags;
} theirs[2];

/* One that comes back when the instruction is run again. */
static bool is_fault(const siginfo_t *info)
{
	return info->si_code > 0 && info->si_code != BUS_MCEERR_AO;
}

/* The kernel lets only the first thread speak for a kill() that was not its own. */
static void send_again(const siginfo_t *info)
{
	if (info->si_code == SI_TKILL)
		syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), SIGBUS, info);
	else if (syscall(SYS_rt_sigqueueinfo, getpid(), SIGBUS, info))
		kill(getpid(), SIGBUS);
}

/* Returns false if the signal is for the program's action. A blocked fault is fatal. */
static bool settle(const siginfo_t *info, ucontext_t *context)
{
	KEEP_ERRNO;

	if (is_fault(info) && cure((uintptr_t)info->si_addr))
		return true;
	if (!signal_mask_restore(&context->uc_sigmask))
		return false;
	if (!is_fault(info)) {
		pthread_sigmask(SIG_SETMASK, &context->uc_sigmask, NULL);
		send_again(info);
	}
	return true;
}

static void before_default(int number, siginfo_t *info, void *context)
{
	if (settle(info, context))
		return;
	if (is_fault(info)) {
		sigaddset(&((ucontext_t *)context)->uc_sigmask, number);
		return;
	}
	sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
	send_again(info);
}

static void before_handler(const struct their_action *action, siginfo_t *info, void *context)
{
	static const struct sigaction reset = { .sa_sigaction = before_default,
						.sa_flags = DEFAULT_FLAGS };

	if (settle(info, context))
		return;
	if (action->flags & SA_RESETHAND)
		sigaction(SIGBUS, &reset, NULL);
	action->handler(SIGBUS, info, context); /* as the kernel does, whatever it takes */
}

static void before_first(int number, siginfo_t *info, void *context)
{
	(void)number;
	before_handler(&theirs[0], info, context);
}

static void before_second(int number, siginfo_t *info, void *context)
{
	(void)number;
	before_handler(&theirs[1], info, context);
}

static bool is_ours(const struct sigaction *action)
{
	return action->sa_sigaction == before_default || action->sa_sigaction == before_first ||
	       action->sa_sigaction == before_second;
}

/* An ignored signal stays ignored through exec, which a handler of ours would spoil. */
static void put_ours_in(struct sigaction *action, const struct sigaction *before)
{
	unsigned int flags = (unsigned int)action->sa_flags;
	bool takes_second = before->sa_sigaction == before_first;

	if (action->sa_handler == SIG_IGN || is_ours(action))
		return;
	if (action->sa_handler == SIG_DFL) {
		action->sa_sigaction = before_default;
		action->sa_flags = DEFAULT_FLAGS;
		return;
	}
	theirs[takes_second] = (struct their_action){ action->sa_sigaction, flags & OWN_FLAGS };
	action->sa_sigaction = takes_second ? before_second : before_first;
	action->sa_flags = (int)(flags & ~OWN_FLAGS) | SA_SIGINFO;
}

static void take_ours_out(struct sigaction *action)
{
	const struct their_action *meant = &theirs[action->sa_sigaction == before_second];

	if (action->sa_sigaction == before_default) {
		action->sa_handler = SIG_DFL;
		action->sa_flags = 0;
	} else if (is_ours(action)) {
		action->sa_sigaction = meant->handler;
		action->sa_flags =
			(int)(((unsigned int)action->sa_flags & ~OWN_FLAGS) | meant->flags);
	}
}

static void take_over(action_call *call, const struct sigaction *before)
{
	struct sigaction action;

	if (call(SIGBUS, NULL, &action))
		return;
	put_ours_in(&action, before);
	call(SIGBUS, &action, NULL);
}

/* Under a doubted filter, we wait until the program has shown that this call is allowed. */
static void start_if_allowed(action_call *call)
{
	KEEP_ERRNO;

	if (load(&cure) && process_may_use_files() && !exchange(&is_watching, true))
		take_over(call, &(struct sigaction){ 0 });
}

int bus_error_set_action(action_call *call, int number, const struct sigaction *action,
			 struct sigaction *old)
{
	struct sigaction ours, before;
	int result;

	if (!load(&is_watching)) {
		result = call(number, action, old);
		start_if_allowed(call);
		return result;
	}
	if (action) {
		ours = *action;
		signal_mask_spare(&ours.sa_mask);
	}
	if (action && number == SIGBUS && !call(number, NULL, &before))
		put_ours_in(&ours, &before);
	result = call(number, action ? &ours : NULL, old);
	if (result || !old)
		return result;
	signal_mask_restore(&old->sa_mask);
	take_ours_out(old);
	return 0;
}

int bus_error_set_mask(mask_call *call, int how, const sigset_t *set, sigset_t *old)
{
	return load(&is_watching) ? signal_mask_change(call, how, set, old) : call(how, set, old);
}

int bus_error_suspend(suspend_call *call, const sigset_t *mask)
{
	return load(&is_watching) && mask && !process_is_sandboxed() ?
		       signal_mask_suspend(call, mask) :
		       call(mask);
}

/* libc does not take these through its exported sigaction. */
sighandler_t bus_error_set_handler(handler_call *call, action_call *act, int number,
				   sighandler_t handler)
{
	struct sigaction old = { 0 };
	sighandler_t result;

	if (number != SIGBUS || !load(&is_watching)) {
		result = call(number, handler);
		start_if_allowed(act);
		return result;
	}
	act(number, NULL, &old);
	result = call(number, handler);
	take_over(act, &old);
	take_ours_out(&old);
	return result == SIG_ERR || result == SIG_HOLD ? result : old.sa_handler;
}

void bus_error_watch(bus_error_cure *new_cure)
{
	store(&cure, new_cure);
	if (!process_is_sandboxed())
		start_if_allowed(sigaction);
}

void bus_error_watch_thread(void)
{
	static THREAD_LOCAL bool is_watched;

	if (!is_watched && load(&is_watching) && !process_is_sandboxed() &&
	    !exchange(&is_watched, true))
		signal_mask_convert_own(signal_mask_spare);
}
