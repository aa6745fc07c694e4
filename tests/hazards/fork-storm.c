/* SPDX-License-Identifier: MIT */
/*
 * Threads fork while others make the first calls of the run, and each child makes a thread.
 *
 * expect: forker=4 child=200 work=40000
 */
#include "common.h"

LEAF(work)

NOINLINE void *child(void *unused)
{
	CALL(100, work);
	return unused;
}

NOINLINE void forker(void)
{
	for (int i = 0; i < 50; i++) {
		pid_t pid = fork();
		if (!pid) {
			pthread_t thread = start_thread(child);
			CALL(100, work);
			pthread_join(thread, NULL);
			_exit(0);
		}
		waitpid(pid, NULL, 0);
	}
}

UNTRACED static void *run(void *unused)
{
	if (!fork())
		_exit(0);
	forker();
	return unused;
}

UNTRACED int main(void)
{
	run_threads(4, run);
	return 0;
}
