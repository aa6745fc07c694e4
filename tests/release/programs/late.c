/* SPDX-License-Identifier: MIT */
/*
 * Calls 4,096 functions once each; with "sigtrap", while it handles and blocks that.
 * With "loops" it calls three functions 100 times, each time when the trap is back.
 */
#include "check.h"

enum { CALLS = 100 };

MANY_CALLERS(many)
LEAF(by_register)
LEAF(by_system_call)
LEAF(by_time)

static int left;

/* In assembly, so that no register changes but by the `step`. */
#define LOOP(function, step)                                                         \
	do {                                                                         \
		left = CALLS;                                                        \
		__asm__ volatile("1: cmpb $0xcc, " #function "(%%rip); jne 1b;" step \
				 "; call " #function "; decl %0; jnz 1b"             \
				 : "+m"(left)                                        \
				 :                                                   \
				 : "rax", "rcx", "r11", "cc");                       \
	} while (0)

static void on_trap(int number)
{
	_exit(number);
}

int main(int argc, char **argv)
{
	sigset_t all;

	CHECK(argc == 2);
	if (!strcmp(argv[1], "loops")) {
		LOOP(by_register, "inc %%rcx");
		LOOP(by_system_call, "mov $39, %%eax; syscall"); /* getpid() */
		LOOP(by_time, "mov $10000000, %%ecx; 2: dec %%ecx; jnz 2b"); /* 1 ms at least */
		return 0;
	}
	if (!strcmp(argv[1], "sigtrap")) {
		signal(SIGTRAP, on_trap);
		sigfillset(&all);
		sigprocmask(SIG_BLOCK, &all, NULL);
	}
	many();
	return 0;
}
