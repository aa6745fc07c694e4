/* SPDX-License-Identifier: MIT */
/* Handlers that interrupt the runtime get errors, and jumping out of it leaves no trace. */
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "check.h"

LEAF(work)

static volatile sig_atomic_t seen[HOTORDER_IN_HOOK + 1], jumping;
static sigjmp_buf landing;
static int entered;

UNTRACED static void handler(int number)
{
	enum hotorder_context context = hotorder_context();
	struct hotorder_enumerator *all;
	int err = hotorder_enumerate(HOTORDER_MODULES, &all);

	CHECK(err == (context == HOTORDER_IN_HOOK ? -EDEADLK : 0));
	CHECK(calls_of(ID(work)) > 0 && !hotorder_mark("handled"));
	if (!err)
		hotorder_enumerator_unref(all);
	seen[context]++;
	if (jumping && context != HOTORDER_OUTSIDE)
		siglongjmp(landing, 1);
}

UNTRACED static void on_enter(void *context, hotorder_id function, void *data, void *frame,
			      void *values)
{
	entered++;
}

UNTRACED static void set_timer(long microseconds)
{
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, microseconds }, { 0, microseconds } },
		  NULL);
}

/* An unknown ID always takes the slow path. */
UNTRACED static void storm(int least)
{
	sigsetjmp(landing, 1);
	while (seen[HOTORDER_IN_HOOK] < least || seen[HOTORDER_IN_CALLBACK] < least)
		FunctionEnterNaked(1, NULL, NULL, NULL);
}

UNTRACED static NOINLINE void call_from_deeper(void)
{
	volatile char filler[8192] = { 0 };

	CHECK(hotorder_context() == HOTORDER_OUTSIDE + filler[0]);
	entered = 0;
	work();
	CHECK(entered == 1);
}

UNTRACED int main(void)
{
	char high_stack[1 << 16];

	work();
	CHECK(hotorder_register(CLIENT(.events = HOTORDER_EVENT_ENTER, .enter = on_enter)) > 0);
	sigaltstack(&(stack_t){ .ss_sp = high_stack, .ss_size = sizeof(high_stack) }, NULL);
	for (int round = 0; round < 4; round++) {
		sigaction(SIGALRM,
			  &(struct sigaction){ .sa_handler = handler,
					       .sa_flags = round % 2 ? SA_ONSTACK : 0 },
			  NULL);
		jumping = round >= 2;
		seen[HOTORDER_IN_HOOK] = seen[HOTORDER_IN_CALLBACK] = 0;
		set_timer(300);
		storm(20);
		jumping = false;
		set_timer(0);
		call_from_deeper();
	}
	return 0;
}
