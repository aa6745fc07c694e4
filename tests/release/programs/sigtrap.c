/* SPDX-License-Identifier: MIT */
/* Uses SIGTRAP in the way that its argument names. Each fresh_*() has a trap of ours. */
#include "check.h"

LEAF(fresh_1)
LEAF(fresh_2)
LEAF(fresh_3)

static volatile sig_atomic_t handled, last_code;

static void on_trap(int number, siginfo_t *info, void *context)
{
	(void)context;
	fresh_3();
	handled += number == SIGTRAP;
	last_code = info->si_code;
}

static void handle(int flags)
{
	sigaction(SIGTRAP,
		  &(struct sigaction){ .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | flags },
		  NULL);
}

static void mask(int how)
{
	sigset_t trap;

	sigemptyset(&trap);
	sigaddset(&trap, SIGTRAP);
	sigprocmask(how, &trap, NULL);
}

static void expect(int blocked, void *handler)
{
	struct sigaction action;
	sigset_t now;

	sigprocmask(SIG_BLOCK, NULL, &now);
	sigaction(SIGTRAP, NULL, &action);
	CHECK(sigismember(&now, SIGTRAP) == blocked);
	CHECK((void *)action.sa_sigaction == handler);
}

static void own(void)
{
	handle(0);
	__asm__ volatile("int3");
	CHECK(handled == 1 && last_code == SI_KERNEL);
	fresh_1();
	raise(SIGTRAP);
	CHECK(handled == 2 && last_code == SI_TKILL);
	expect(0, on_trap);
}

static void blocked(void)
{
	handle(0);
	mask(SIG_BLOCK);
	fresh_1();
	expect(1, on_trap);
}

static void pending(void)
{
	blocked();
	raise(SIGTRAP);
	kill(getpid(), SIGTRAP);
	fresh_2();
	expect(1, on_trap);
	CHECK(!handled);
	mask(SIG_UNBLOCK);
	CHECK(handled == 2 && last_code == SI_USER);
}

static void unhandled(void)
{
	mask(SIG_BLOCK);
	raise(SIGTRAP);
	fresh_1();
	expect(1, SIG_DFL);
}

static void ignored(void)
{
	signal(SIGTRAP, SIG_IGN);
	fresh_1();
	raise(SIGTRAP);
	expect(0, SIG_IGN);
}

static void inherited(void)
{
	fresh_1();
	expect(0, SIG_IGN);
}

static void once(void)
{
	handle(SA_RESETHAND);
	raise(SIGTRAP);
	mask(SIG_BLOCK);
	fresh_1();
	expect(1, SIG_DFL);
}

static void on_other(int number)
{
	(void)number;
	fresh_2();
	expect(1, on_trap);
}

static void masked_by_handler(void)
{
	struct sigaction action = { .sa_handler = on_other };

	handle(0);
	sigaddset(&action.sa_mask, SIGTRAP);
	sigaction(SIGUSR1, &action, NULL);
	raise(SIGUSR1);
	fresh_1();
	expect(0, on_trap);
}

static void forked(void)
{
	pid_t child;

	blocked();
	child = fork();
	fresh_2();
	expect(1, on_trap);
	if (!child)
		_exit(0);
	check_child(child);
}

static inline __attribute__((always_inline)) void outlast_the_watch(void)
{
	for (int i = 0; i < 3000; i++)
		getppid();
}

static void late_all_blocked(void)
{
	sigset_t all;

	outlast_the_watch();
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	fresh_1();
	expect(1, SIG_DFL);
}

static void late_handler(void)
{
	handle(0);
	signal(SIGTRAP, SIG_DFL);
	outlast_the_watch();
	own();
	blocked();
}

/* Nothing but a stop at every system call shows this in time. */
static void late_blocked(void)
{
	blocked();
	mask(SIG_UNBLOCK);
	signal(SIGTRAP, SIG_DFL);
	outlast_the_watch();
	handle(0);
	mask(SIG_BLOCK);
	fresh_2();
	expect(1, on_trap);
}

static void fatal(void)
{
	blocked();
	__asm__ volatile("int3");
}

#define CASE(name)          \
	{                   \
#name, name \
	}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} cases[] = {
		CASE(own),     CASE(blocked),	       CASE(pending),	   CASE(unhandled),
		CASE(ignored), CASE(inherited),	       CASE(once),	   CASE(masked_by_handler),
		CASE(forked),  CASE(late_all_blocked), CASE(late_handler), CASE(late_blocked),
		CASE(fatal)
	};

	for (size_t i = 0; argc > 1 && i < sizeof(cases) / sizeof(*cases); i++) {
		if (!strcmp(argv[1], cases[i].name)) {
			cases[i].run();
			return 0;
		}
	}
	return 2;
}
