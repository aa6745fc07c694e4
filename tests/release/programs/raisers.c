/* SPDX-License-Identifier: MIT */
/*
 * Threads that raise SIGTRAP without a pause, so that at any moment some are on their way
 * into its handler. It runs as long as its parent.
 */
#include <sys/prctl.h>

#include "check.h"

enum { THREADS = 24 };

static void on_trap(int number)
{
	sigset_t blocked;

	CHECK(!pthread_sigmask(SIG_BLOCK, NULL, &blocked) && sigismember(&blocked, number));
}

static void *raise_for_ever(void *unused)
{
	while (!raise(SIGTRAP))
		continue;
	return unused;
}

int main(void)
{
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGTRAP, on_trap);
	for (int i = 0; i < THREADS; i++)
		start_thread(raise_for_ever);
	CHECK(puts("ready") >= 0 && !fflush(stdout));
	pause();
}
