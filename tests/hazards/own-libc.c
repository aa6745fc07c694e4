/* SPDX-License-Identifier: MIT */
/*
 * It has its own instrumented strlen, getenv and clock_gettime. Any second call is ours.
 *
 * build: $CC -fno-builtin $SRC -o t
 * expect: main=1 strlen=1 getenv=1 clock_gettime=1
 */
#include "common.h"
#include <sys/syscall.h>
#include <time.h>

NOINLINE size_t strlen(const char *s)
{
	size_t n = 0;
	while (((volatile const char *)s)[n])
		n++;
	return n;
}

NOINLINE char *getenv(const char *k)
{
	for (char **e = environ; e && *e; e++) {
		int i = 0;
		while (k[i] && k[i] == (*e)[i])
			i++;
		if (!k[i] && (*e)[i] == '=')
			return *e + i + 1;
	}
	return 0;
}

NOINLINE int clock_gettime(clockid_t c, struct timespec *t)
{
	return syscall(SYS_clock_gettime, c, t);
}

int main(int argc, char **argv)
{
	struct timespec t;

	return !strlen(argv[0]) || getenv("NOPE") || clock_gettime(CLOCK_MONOTONIC, &t);
}
