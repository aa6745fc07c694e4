/* SPDX-License-Identifier: MIT */
/*
 * Threads that each start the next and end, so that at any moment some are on their
 * way in or out. With "headless" the first thread ends too, and none lives long;
 * with "sigtrap" each raises that for a handler. It runs as long as its parent.
 */
#include <sys/prctl.h>

#include "check.h"

enum { RELAYS = 4 };

static int uses_sigtrap;

LEAF(in_thread)

static void on_trap(int number)
{
	CHECK(number == SIGTRAP);
}

static void *run_leg(void *unused)
{
	in_thread();
	if (uses_sigtrap)
		raise(SIGTRAP);
	pthread_detach(start_thread(run_leg));
	return unused;
}

int main(int argc, char **argv)
{
	CHECK(argc == 2);
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	uses_sigtrap = !strcmp(argv[1], "sigtrap");
	if (uses_sigtrap)
		signal(SIGTRAP, on_trap);
	for (int i = 0; i < RELAYS; i++)
		run_leg(NULL);
	CHECK(puts("ready") >= 0 && !fflush(stdout));
	if (!strcmp(argv[1], "headless"))
		pthread_exit(NULL);
	pause();
}
