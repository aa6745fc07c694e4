/* SPDX-License-Identifier: MIT */
/*
 * It lowers its address space limit and then uses most of it, while a child registers more calls.
 *
 * expect: main=1 many=2 leaf=8192
 */
#include <sys/resource.h>

#include "common.h"

MANY_CALLERS(many)

int main(void)
{
	if (setrlimit(RLIMIT_AS, &(struct rlimit){ 128 << 20, 128 << 20 }))
		return SKIP;
	if (mmap(NULL, 100 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
		return 3;
	if (!fork()) {
		many();
		_exit(0);
	}
	wait(NULL);
	many();
	return 0;
}
