/* SPDX-License-Identifier: MIT */
/*
 * It sees its own action and mask for SIGBUS, and gets its own faults and signals.
 *
 * expect: main=2 on_fault=3
 */
#include "common.h"

#define SHOW(what) printf("%s: %d\n", #what, (int)(what))

static volatile char *hole;
static sigjmp_buf back;

static void on_fault(int number, siginfo_t *info, void *context)
{
	siglongjmp(back, 1 + (info->si_addr == hole));
}

UNTRACED static void on_signal(int number)
{
	puts("signalled");
}

UNTRACED static void show_state(void)
{
	struct sigaction action;
	sigset_t mask;

	sigaction(SIGBUS, NULL, &action);
	SHOW(action.sa_handler == SIG_DFL);
	SHOW(action.sa_sigaction == on_fault);
	SHOW(action.sa_handler == on_signal);
	SHOW(action.sa_handler != SIG_DFL && action.sa_flags & (SA_SIGINFO | SA_RESETHAND));
	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	SHOW(sigismember(&mask, SIGBUS));
	sigpending(&mask);
	SHOW(sigismember(&mask, SIGBUS));
}

UNTRACED static void show_death(int by_fault)
{
	int status = 0;

	fflush(stdout);
	if (!fork())
		_exit(by_fault ? *hole : kill(getpid(), SIGBUS));
	wait(&status);
	SHOW(status);
}

UNTRACED static void *in_thread(void *unused)
{
	show_state();
	return unused;
}

UNTRACED static int recovers(void)
{
	int caught = sigsetjmp(back, 1);

	return caught ? caught == 2 : *hole + 3;
}

int main(int argc, char **argv)
{
	sigset_t all, old;

	hole = mmap(NULL, 1, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
	show_state();
	if (argc > 1)
		return 0;
	show_death(0);
	show_death(1);
	for (int flags = SA_SIGINFO; flags;
	     flags = flags & SA_RESETHAND ? 0 : flags | SA_RESETHAND) {
		sigaction(SIGBUS,
			  &(struct sigaction){ .sa_sigaction = on_fault, .sa_flags = flags }, NULL);
		if (!vfork())
			_exit(signal(SIGBUS, flags & SA_RESETHAND ? SIG_DFL : on_signal) ==
			      SIG_ERR);
		wait(NULL);
		show_state();
		SHOW(recovers());
	}

	/* All but that one signal are blocked. */
	sigaction(SIGBUS, &(struct sigaction){ .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO },
		  NULL);
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	sigemptyset(&all);
	sigaddset(&all, SIGBUS);
	sigprocmask(SIG_UNBLOCK, &all, NULL);
	show_state();
	SHOW(recovers());
	sigprocmask(SIG_SETMASK, &old, NULL);
	SHOW(signal(SIGBUS, on_signal) == (sighandler_t)on_fault);

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &old);
	run_threads(1, in_thread);
	show_death(1);
	fflush(stdout);
	if (!fork())
		return execl(argv[0], argv[0], "shows", (char *)NULL);
	wait(NULL);
	raise(SIGBUS);
	show_state();
	sigsuspend(&old);
	sigprocmask(SIG_SETMASK, &old, NULL);
	SHOW(signal(SIGBUS, SIG_IGN) == on_signal);
	raise(SIGBUS);
	show_state();
	return 0;
}
