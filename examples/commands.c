/* SPDX-License-Identifier: MIT */
/*
 * Shaped like most large programs: it has 512 commands, and one run uses a few
 * that lie far apart.
 */
#include <stdint.h>
#include <stdio.h>

/* Megabytes of real code would take a minute to compile, so no-ops give a command its size. */
#define DEFINE_COMMAND(number)                                      \
	static uint64_t command_##number(uint64_t state)            \
	{                                                           \
		__asm__ volatile(".rept 4096\n\tnop\n\t.endr");     \
		return (state ^ state >> 29) * (2 * 1##number + 1); \
	}
#define LIST_COMMAND(number) command_##number,

#define TIMES_8(make, p) \
	make(p##0) make(p##1) make(p##2) make(p##3) make(p##4) make(p##5) make(p##6) make(p##7)
#define TIMES_64(make, p)   \
	TIMES_8(make, p##0) \
	TIMES_8(make, p##1) \
	TIMES_8(make, p##2) \
	TIMES_8(make, p##3) \
	TIMES_8(make, p##4) TIMES_8(make, p##5) TIMES_8(make, p##6) TIMES_8(make, p##7)
#define TIMES_512(make)   \
	TIMES_64(make, 0) \
	TIMES_64(make, 1) \
	TIMES_64(make, 2) \
	TIMES_64(make, 3) TIMES_64(make, 4) TIMES_64(make, 5) TIMES_64(make, 6) TIMES_64(make, 7)

TIMES_512(DEFINE_COMMAND)

static uint64_t (*const commands[])(uint64_t state) = { TIMES_512(LIST_COMMAND) };

int main(void)
{
	uint64_t state = 1;

	for (unsigned int command = 0; command < 512; command += 13)
		state = commands[command](state);
	printf("%016llx\n", (unsigned long long)state);
	return 0;
}
