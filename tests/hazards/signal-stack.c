/* SPDX-License-Identifier: MIT */
/*
 * The first instrumented call of the run is made by a handler, on a small signal stack.
 *
 * build: $CC $SRC -o t -Wl,-z,now
 * expect: handler=1 many=1 leaf=4096
 */
#include "common.h"

#ifdef __aarch64__ /* whose frames are larger */
#define SPARE_BYTES 1536
#else
#define SPARE_BYTES 1024
#endif

MANY_CALLERS(many)

NOINLINE void handler(int number)
{
	many();
}

UNTRACED int main(void)
{
	size_t size = (size_t)sysconf(_SC_MINSIGSTKSZ) + SPARE_BYTES;
	char *area =
		mmap(NULL, 4096 + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_ONSTACK };
	return mprotect(area, 4096, PROT_NONE) ||
	       sigaltstack(&(stack_t){ .ss_sp = area + 4096, .ss_size = size }, NULL) ||
	       sigaction(SIGUSR1, &action, NULL) || raise(SIGUSR1);
}
