/* SPDX-License-Identifier: MIT */
/* Synthetic loads for the benchmark: load KIND COUNT */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define FUNCTION(name)                                   \
	static __attribute__((noinline)) void name(void) \
	{                                                \
		__asm__ volatile("");                    \
	}

FUNCTION(red)
FUNCTION(green)
FUNCTION(blue)

static pthread_barrier_t all_started;

static void work(long rounds)
{
	while (rounds--) {
		red();
		green();
		blue();
	}
}

static void *work_briefly(void *unused)
{
	work(1000);
	return unused;
}

static void *work_together(void *rounds)
{
	work(1);
	pthread_barrier_wait(&all_started);
	work((long)rounds);
	return NULL;
}

static int run_together(long count, long rounds)
{
	pthread_t *threads = calloc((size_t)count, sizeof(*threads));

	pthread_barrier_init(&all_started, NULL, (unsigned int)count);
	for (long i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, work_together, (void *)rounds))
			abort();
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	free(threads);
	return 0;
}

static void run_one(const char *kind, long number)
{
	pthread_t thread;

	if (!strcmp(kind, "short-threads")) {
		if (pthread_create(&thread, NULL, work_briefly, NULL))
			abort();
		pthread_join(thread, NULL);
	} else if (!strcmp(kind, "intervals")) {
		(number % 3 ? red : number % 7 ? green : blue)();
		usleep(1000);
	} else if (fork()) {
		wait(NULL);
	} else {
		if (!strcmp(kind, "execs"))
			execl("/proc/self/exe", "load", "once", "1", (char *)NULL);
		work_briefly(NULL);
		exit(0);
	}
}

int main(int argc, char **argv)
{
	long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;

	if (count <= 0)
		return 2;
	if (!strcmp(argv[1], "once"))
		return work_briefly(NULL) != NULL;
	if (!strcmp(argv[1], "busy"))
		return run_together(count, 20000000);
	if (!strcmp(argv[1], "threads"))
		return run_together(count, 1000);
	for (long i = 0; i < count; i++)
		run_one(argv[1], i);
	return 0;
}
