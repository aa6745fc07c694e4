/* SPDX-License-Identifier: MIT */
#include "sys/thread-end.h"

#include <pthread.h>

/* glibc allocates for the values of later keys, which a hook must not cause. */
#define KEYS_WITHOUT_ALLOCATION 32

static pthread_key_t key;
static bool has_key;
static THREAD_LOCAL void (*own_handler)(void);

/* The first round of key destructors is left to the program's, which may make calls. */
static void destroy(void *round)
{
	if (round == &key && !pthread_setspecific(key, &has_key))
		return;
	own_handler();
}

void thread_end_prepare(void)
{
	if (pthread_key_create(&key, destroy))
		return;
	has_key = key < KEYS_WITHOUT_ALLOCATION;
	if (!has_key)
		pthread_key_delete(key);
}

bool thread_end_can_be_watched(void)
{
	return has_key;
}

void thread_end_watch(void (*handler)(void))
{
	own_handler = handler;
	pthread_setspecific(key, &key);
}
