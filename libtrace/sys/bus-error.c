/* SPDX-License-Identifier: MIT */
#include "sys/bus-error.h"

#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "sys/process.h"

/* Ours differ from the program's in these. */
#define OWN_FLAGS (SA_SIGINFO | SA_RESETHAND)
#define DEFAULT_FLAGS (SA_ONSTACK | SA_RESTART)

static bus_error_cure *cure;

/*
 * The kernel holds the rest of the program's action. The default has a handler of its
 * own, so that a vfork child which restores it writes nothing into its parent.
 */
static struct {
	void (*handler)(int number, siginfo_t *info, void *context);
	unsigned int flags;
} theirs;

/* Only a program that blocks everything blocks these, so they show what it asked for. */
static bool blocks_everything(const sigset_t *set)
{
	return sigismember(set, SIGSTKFLT) == 1 && sigismember(set, SIGSEGV) == 1;
}

static void spare_signal(sigset_t *set)
{
	if (blocks_everything(set))
		sigdelset(set, SIGBUS);
}

static void feign_blocked(sigset_t *set)
{
	if (blocks_everything(set))
		sigaddset(set, SIGBUS);
}

/* One that comes back when the instruction is run again. */
static bool is_fault(const siginfo_t *info)
{
	return info->si_code > 0 && info->si_code != BUS_MCEERR_AO;
}

static void send_again(const siginfo_t *info)
{
	if (info->si_code == SI_TKILL)
		syscall(SYS_tgkill, getpid(), gettid(), SIGBUS);
	else
		kill(getpid(), SIGBUS);
}

/* Returns false if the signal is for the program's action. A blocked fault is fatal. */
static bool settle(const siginfo_t *info, ucontext_t *context)
{
	KEEP_ERRNO;

	if (is_fault(info) && cure((uintptr_t)info->si_addr))
		return true;
	if (!blocks_everything(&context->uc_sigmask))
		return false;
	sigaddset(&context->uc_sigmask, SIGBUS);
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

static void before_handler(int number, siginfo_t *info, void *context);

/* An ignored signal stays ignored through exec, which a handler of ours would spoil. */
static void put_ours_in(struct sigaction *action)
{
	if (action->sa_handler == SIG_IGN || action->sa_sigaction == before_default ||
	    action->sa_sigaction == before_handler)
		return;
	if (action->sa_handler == SIG_DFL) {
		action->sa_sigaction = before_default;
		action->sa_flags = DEFAULT_FLAGS;
	} else {
		store(&theirs.flags, (unsigned int)action->sa_flags & OWN_FLAGS);
		store(&theirs.handler, action->sa_sigaction);
		action->sa_sigaction = before_handler;
	}
	action->sa_flags = (int)((unsigned int)action->sa_flags & ~OWN_FLAGS) | SA_SIGINFO;
}

static void before_handler(int number, siginfo_t *info, void *context)
{
	struct sigaction reset = { .sa_handler = SIG_DFL };

	if (settle(info, context))
		return;
	if (load(&theirs.flags) & SA_RESETHAND) {
		put_ours_in(&reset);
		sigaction(number, &reset, NULL);
	}
	load (&theirs.handler)(number, info, context); /* as the kernel does, whatever it takes */
}

int bus_error_set_action(action_call *call, int number, const struct sigaction *action,
			 struct sigaction *old)
{
	__typeof__(theirs) before = theirs;
	struct sigaction ours;
	int result;

	if (!load(&cure))
		return call(number, action, old);
	if (action) {
		ours = *action;
		spare_signal(&ours.sa_mask);
	}
	if (action && number == SIGBUS)
		put_ours_in(&ours);
	result = call(number, action ? &ours : NULL, old);
	if (result || !old)
		return result;
	feign_blocked(&old->sa_mask);
	if (old->sa_sigaction == before_default) {
		old->sa_handler = SIG_DFL;
		old->sa_flags = 0;
	} else if (old->sa_sigaction == before_handler) {
		old->sa_sigaction = before.handler;
		old->sa_flags = (int)(((unsigned int)old->sa_flags & ~OWN_FLAGS) | before.flags);
	}
	return 0;
}

int bus_error_set_mask(mask_call *call, int how, const sigset_t *set, sigset_t *old)
{
	sigset_t ours;
	int result;

	if (!load(&cure))
		return call(how, set, old);
	if (set && how != SIG_UNBLOCK) {
		ours = *set;
		spare_signal(&ours);
		set = &ours;
	}
	result = call(how, set, old);
	if (!result && old)
		feign_blocked(old);
	return result;
}

static void take_over(action_call *call)
{
	struct sigaction action;

	if (!call(SIGBUS, NULL, &action))
		bus_error_set_action(call, SIGBUS, &action, NULL);
}

/* libc does not take these through its exported sigaction. */
sighandler_t bus_error_set_handler(handler_call *call, action_call *act, int number,
				   sighandler_t handler)
{
	struct sigaction old = { 0 };
	sighandler_t result;

	if (number != SIGBUS || !load(&cure))
		return call(number, handler);
	bus_error_set_action(act, number, NULL, &old);
	result = call(number, handler);
	take_over(act);
	return result == SIG_ERR || result == SIG_HOLD ? result : old.sa_handler;
}

void bus_error_watch(bus_error_cure *new_cure)
{
	store(&cure, new_cure);
	take_over(sigaction);
}
