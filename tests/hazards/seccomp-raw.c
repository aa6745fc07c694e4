/* SPDX-License-Identifier: MIT */
/*
 * Its own system calls set a filter that allows only exit, and libc hears of none of it.
 *
 * build: $CC -DWRAPPER=$(case $CC in clang*) echo always_inline ;; *) echo noipa ;; esac) $SRC -o t
 * expect: main=1 after_0000=1 after_7777=1 leaf=4096
 */
#include "common.h"
#include "sandbox.h"

MANY_CALLERS(after)

#ifndef WRAPPER
#define WRAPPER noinline
#endif

UNTRACED static inline __attribute__((WRAPPER)) long raw(long number, long a, long b, long c)
{
#if defined(__x86_64__)
	register long r10 __asm__("r10") = 0, r8 __asm__("r8") = 0;

	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8)
			 : "rcx", "r11", "memory");
	return number;
#else
	return -1;
#endif
}

int main(void)
{
	struct sock_filter code[] = FILTER(ALLOW_ONLY, SYS_exit_group, SYS_exit_group);
	struct sock_fprog program = { sizeof(code) / sizeof(*code), code };

	if (raw(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1, 0) ||
	    raw(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, (long)&program))
		return SKIP;
	after();
	return 0;
}
