/* SPDX-License-Identifier: MIT */
/* `reads N` reads the clock of a timed log N times, and does nothing else. */
#include <stdlib.h>
#include <time.h>

static void read_clock(void)
{
#if defined(__x86_64__) || defined(__i386__)
	__asm__ volatile("rdtsc" : : : "eax", "edx");
#else
	clock_gettime(CLOCK_MONOTONIC, &(struct timespec){ 0 });
#endif
}

int main(int argc, char **argv)
{
	for (long long left = argc > 1 ? strtoll(argv[1], NULL, 10) : 0; left > 0; left--)
		read_clock();
	return 0;
}
