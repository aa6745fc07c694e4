/* SPDX-License-Identifier: MIT */
/* Threads reach each of 4,096 traps together. Then one that is not the first calls exec. */
#include "check.h"

enum { THREADS = 6 };

MANY_CALLERS(many)
LEAF(after_exec)
static pthread_barrier_t barrier;

static void *race(void *unused)
{
	pthread_barrier_wait(&barrier);
	CALL(20, many);
	return unused;
}

static void *replace(void *unused)
{
	run_threads(THREADS, race);
	execl("./together", "together", "again", NULL);
	return unused;
}

int main(int argc, char **argv)
{
	if (argc > 1) {
		after_exec();
		return puts(argv[1]) < 0;
	}
	pthread_barrier_init(&barrier, NULL, THREADS);
	start_thread(replace);
	pthread_exit(NULL);
}
