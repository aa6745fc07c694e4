/* SPDX-License-Identifier: MIT */
/*
 * `vandal SEED SUFFIX` makes calls, has a child write seeded random words over the run's raw file
 * with that suffix, and is then killed. `vandal` alone makes calls and stops itself.
 */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define UNSEEN __attribute__((no_instrument_function))
#define HEADER_WORDS 32
#define FIRST_CHUNK_WORD 2080
#define FIRST_CELL_WORD 5200

__attribute__((noinline)) void leaf(void)
{
	__asm__ volatile("");
}

/* Small numbers get past more checks. */
UNSEEN static uint32_t any_word(void)
{
	return (uint32_t)mrand48() >> lrand48() % 4 * 9;
}

UNSEEN static int scribble(const char *suffix)
{
	const long first = *suffix == 's' ? FIRST_CHUNK_WORD : FIRST_CELL_WORD;
	volatile uint32_t *words;
	char pattern[64];
	glob_t found;

	snprintf(pattern, sizeof(pattern), "hotorder.data/raw/*.%s", suffix);
	if (glob(pattern, 0, NULL, &found))
		return 1;
	words = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_SHARED,
		     open(*found.gl_pathv, O_RDWR), 0);
	/* Most damage is taken back at once, so that it falls between a check and a use. */
	for (int i = 0; i < 3000000; i++) {
		long at = i % 64 ? first + lrand48() % 3000 : lrand48() % HEADER_WORDS;
		uint32_t old = words[at];

		words[at] = any_word();
		if (lrand48() % 50000)
			words[at] = old;
	}
	return 0;
}

int main(int argc, char **argv)
{
	int status = 0;
	pid_t child;

	for (int i = 0; i < 400000; i++)
		leaf();
	if (argc < 3) {
		printf("%d\n", getpid());
		fflush(stdout);
		return raise(SIGSTOP);
	}
	srand48(atol(argv[1]));
	child = fork();
	if (!child)
		_exit(scribble(argv[2]));
	return waitpid(child, &status, 0) < 0 || status || raise(SIGKILL);
}
