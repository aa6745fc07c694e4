/* SPDX-License-Identifier: MIT */
/*
 * Calls come from TLS destructors, from a library's destructor after ours, and after main's
 * thread has ended.
 *
 * build: $CC -DLIB -shared -fPIC $SRC -o libp.so
 * build: $CC $SRC -o t -L. -lp -Wl,-rpath,'$ORIGIN'
 * expect: main=1 last_thread=1 on_thread_end=8 on_unload=1 late=11
 */
#include "common.h"

#ifdef LIB
LEAF(late)

__attribute__((destructor)) NOINLINE void on_unload(void)
{
	CALL(3, late);
}
#else
void late(void);
static pthread_key_t key;

NOINLINE void on_thread_end(void *again)
{
	late();
	if (again == &key)
		pthread_setspecific(key, &again);
}

static void *run(void *unused)
{
	pthread_setspecific(key, &key);
	return unused;
}

NOINLINE void *last_thread(void *unused)
{
	run_threads(4, run);
	return unused;
}

int main(void)
{
	pthread_key_create(&key, on_thread_end);
	start_thread(last_thread);
	pthread_exit(NULL);
}
#endif
