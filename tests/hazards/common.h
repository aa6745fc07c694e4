/* SPDX-License-Identifier: MIT */
/* What the hazard programs share. run.sh describes their headers. */
#pragma once

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define SKIP 77
#define NOINLINE __attribute__((noinline))
#define UNTRACED __attribute__((no_instrument_function))

/* An empty function that is really called. */
#define LEAF(name)                                 \
	NOINLINE void name(void)                   \
	{                                          \
		__asm__ volatile("" ::: "memory"); \
	}
#define CALL(count, function)                                  \
	do {                                                   \
		for (long call_ = 0; call_ < (count); call_++) \
			function();                            \
	} while (0)

#ifdef __aarch64__
#define IS_ARM64 "1"
#else
#define IS_ARM64 "0"
#endif

/*
 * Defines name(), which calls name_0000 to name_7777, each of which calls leaf:
 * enough to make every table grow. It is assembly, to be quick to build.
 */
#define MANY_CALLERS(name) \
	LEAF(leaf)         \
	void name(void);   \
	__asm__(".set IS_ARM64, " IS_ARM64 "; .include \"many-callers.s\"; many_callers " #name);

/* How many calls keep a race going for long enough. It is RACE in a header. */
UNTRACED static inline long race_calls(void)
{
	const char *calls = getenv("HAZARD_RACE");

	return calls ? atol(calls) : 10000000;
}

UNTRACED static inline pthread_t start_thread(void *(*function)(void *))
{
	pthread_attr_t small;
	pthread_t thread;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 128 << 10);
	if (pthread_create(&thread, &small, function, NULL))
		_exit(SKIP);
	return thread;
}

UNTRACED static inline void run_threads(int count, void *(*function)(void *))
{
	pthread_t threads[count];

	for (int i = 0; i < count; i++)
		threads[i] = start_thread(function);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

UNTRACED static inline void alarm_soon(void)
{
	static const struct itimerval soon = { { 0, 0 }, { 0, 20 } };

	setitimer(ITIMER_REAL, &soon, NULL);
}
