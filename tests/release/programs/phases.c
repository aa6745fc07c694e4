/* SPDX-License-Identifier: MIT */
/*
 * Calls `early` for five rounds, then `late` for five, and `steady` in each. With "many" it
 * calls 4,096 more, for three rounds. A round begins when the functions are watched anew.
 */
#include "check.h"

#define MARKS 4160 /* its functions, rounded up to 64 */

LEAF(once)
LEAF(early)
LEAF(late)
LEAF(steady)
MANY_CALLERS(many)

/* The marks follow the run's page, in the module's region. */
static const volatile char *find_marks(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[4096], *rest;

	while (fgets(line, sizeof(line), maps)) {
		unsigned long start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
		unsigned long offset = strtoul(rest + strlen(" rw-s"), NULL, 16);

		if (strstr(line, "hotorder-jumps") && strstr(line, " rw-s ") && end - start > 4096)
			return (const char *)start +
			       (offset ? 0 : 4096); /* overlayfs maps it apart */
	}
	return NULL;
}

/* Inlined, or it would set a mark itself. */
__attribute__((always_inline)) static inline int is_watched_anew(const volatile char *marks)
{
	int any = 0;

	for (int i = 0; marks && i < MARKS; i++)
		any |= marks[i];
	return marks ? !any : *(const volatile unsigned char *)steady == 0xcc;
}

int main(int argc, char **argv)
{
	const volatile char *marks = find_marks();
	int rounds = argc > 1 ? 3 : 10;

	(void)argv;
	once();
	for (int i = 0; i < rounds; i++) {
		while (!is_watched_anew(marks))
			usleep(1000);
		(i < 5 ? early : late)();
		if (argc > 1)
			many();
		steady();
	}
	return 0;
}
