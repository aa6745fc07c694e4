/* SPDX-License-Identifier: MIT */
/*
 * A hook must be no cancellation point, and must bear being cancelled at any instruction.
 *
 * expect: pending=1 spin=50 after=1000
 * tears: 50
 */
#include "common.h"

LEAF(after)
MANY_CALLERS(many)
static int reached;

NOINLINE void pending(void)
{
	many();
	reached = 1;
}

UNTRACED static void *run_with_request_pending(void *unused)
{
	pthread_cancel(pthread_self());
	pending();
	pthread_testcancel();
	return unused;
}

NOINLINE void *spin(void *unused)
{
	pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
	for (;;)
		many();
	return unused;
}

UNTRACED int main(void)
{
	run_threads(1, run_with_request_pending);
	for (int i = 0; i < 50; i++) {
		pthread_t thread = start_thread(spin);
		usleep(20 * i);
		pthread_cancel(thread);
		pthread_join(thread, NULL);
	}
	CALL(1000, after);
	return !reached;
}
