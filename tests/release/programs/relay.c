/* SPDX-License-Identifier: MIT */
/*
 * Threads that each start the next and end, so that at any moment some are on their
 * way in or out. With "headless" the first thread ends too, and none lives long;
 * with "sigtrap" each raises that for a handler; with "lingering" each takes long to
 * end. It runs as long as its parent.
 */
#include <sched.h>
#include <sys/prctl.h>

#include "check.h"

enum { RELAYS = 4, BALLAST_BYTES = 4 << 20 };

static int uses_sigtrap, lingers;

LEAF(in_thread)

static void on_trap(int number)
{
	CHECK(number == SIGTRAP);
}

/* The kernel frees a thread's own files after it has taken its memory away. */
static void take_ballast(void)
{
	static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER; /* bounds their memory */

	if (pthread_mutex_trylock(&turn))
		return;
	CHECK(!unshare(CLONE_FILES));
	CHECK(!fallocate(memfd_create("ballast", 0), 0, 0, BALLAST_BYTES));
	pthread_mutex_unlock(&turn);
}

static void *run_leg(void *unused)
{
	in_thread();
	if (uses_sigtrap)
		raise(SIGTRAP);
	if (lingers)
		usleep(4000);
	pthread_detach(start_thread(run_leg));
	if (lingers)
		take_ballast();
	return unused;
}

int main(int argc, char **argv)
{
	CHECK(argc == 2);
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	uses_sigtrap = !strcmp(argv[1], "sigtrap");
	lingers = !strcmp(argv[1], "lingering");
	if (uses_sigtrap)
		signal(SIGTRAP, on_trap);
	for (int i = 0; i < RELAYS; i++)
		pthread_detach(start_thread(run_leg));
	CHECK(puts("ready") >= 0 && !fflush(stdout));
	if (!strcmp(argv[1], "headless"))
		pthread_exit(NULL);
	pause();
}
