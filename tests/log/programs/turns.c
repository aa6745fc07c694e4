/* SPDX-License-Identifier: MIT */
/*
 * `turns N [WHO]`: two threads take N turns each, in which one calls ping and the other pong.
 * Then WHO crashes, which is main or pong. With WHO as exec, a shell takes over and crashes.
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static sem_t turns[2], finished;
static const char *who = "";
static int *volatile nowhere;
static long rounds;

static void ping(void)
{
	sem_post(&turns[1]);
}

static void pong(void)
{
	sem_post(&turns[0]);
}

static void crash(void)
{
	*nowhere = 0;
}

static void *pinger(void *unused)
{
	for (long i = 0; i < rounds; i++) {
		sem_wait(&turns[0]);
		ping();
	}
	return unused;
}

static void *ponger(void *unused)
{
	prctl(PR_SET_NAME, "pong\033 is a long name");
	for (long i = 0; i < rounds; i++) {
		sem_wait(&turns[1]);
		pong();
	}
	if (*who)
		sem_wait(&finished);
	if (!strcmp(who, "pong"))
		crash();
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t threads[2];

	rounds = strtol(argv[1], NULL, 10);
	who = argc > 2 ? argv[2] : who;
	sem_init(&turns[0], 0, 0);
	sem_init(&turns[1], 0, 0);
	sem_init(&finished, 0, 0);
	pthread_create(&threads[0], NULL, pinger, NULL);
	pthread_setname_np(threads[0], "ping");
	pthread_create(&threads[1], NULL, ponger, NULL);
	sem_post(&turns[0]);
	pthread_join(threads[0], NULL);
	if (!strcmp(who, "main"))
		crash();
	if (!strcmp(who, "exec"))
		execl("/bin/sh", "sh", "-c", "kill -SEGV $$", NULL);
	sem_post(&finished);
	return pthread_join(threads[1], NULL);
}
