/* SPDX-License-Identifier: MIT */
/* Watches what a program asks for through syscall() and prctl(), and passes it on unchanged. */
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "count/clock.h"
#include "count/early-calls.h"
#include "count/log/log.h"
#include "count/log/thread-name.h"
#include "count/run.h"
#include "entry/next.h"
#include "entry/sandbox.h"

#define SYSCALL_ARGUMENTS 6

/* libseccomp probes the kernel with calls that cannot succeed, and need no preparing for. */
static bool installs_filter(long number, const long a[])
{
	if (number == SYS_prctl && (int)a[0] == PR_SET_SECCOMP)
		return (int)a[1] == SECCOMP_MODE_STRICT || a[2];
	if (number == SYS_seccomp && (int)a[0] == SECCOMP_SET_MODE_STRICT)
		return !(int)a[1];
	return number == SYS_seccomp && (int)a[0] == SECCOMP_SET_MODE_FILTER && a[2];
}

/* Strict mode does, as a side effect. */
static bool forbids_counter(long number, const long a[])
{
	if (number == SYS_prctl)
		return ((int)a[0] == PR_SET_TSC && (int)a[1] == PR_TSC_SIGSEGV) ||
		       ((int)a[0] == PR_SET_SECCOMP && (int)a[1] == SECCOMP_MODE_STRICT);
	return number == SYS_seccomp && (int)a[0] == SECCOMP_SET_MODE_STRICT && !(int)a[1];
}

/* For an ifunc resolver that runs before we are relocated, when libc cannot be found. */
static long early_syscall(long number, const long a[])
{
	long result = -ENOSYS;

#if defined(__x86_64__)
	register long r10 __asm__("r10") = a[3], r8 __asm__("r8") = a[4], r9 __asm__("r9") = a[5];

	__asm__ volatile("syscall"
			 : "=a"(result)
			 : "0"(number), "D"(a[0]), "S"(a[1]), "d"(a[2]), "r"(r10), "r"(r8), "r"(r9)
			 : "rcx", "r11", "memory");
#elif defined(__i386__)
	__asm__ volatile("int $0x80"
			 : "=a"(result)
			 : "0"(number), "b"(a[0]), "c"(a[1]), "d"(a[2]), "S"(a[3]), "D"(a[4])
			 : "memory");
#elif defined(__aarch64__)
	register long x0 __asm__("x0") = a[0], x1 __asm__("x1") = a[1], x2 __asm__("x2") = a[2],
			 x3 __asm__("x3") = a[3], x4 __asm__("x4") = a[4], x5 __asm__("x5") = a[5],
			 x8 __asm__("x8") = number;

	__asm__ volatile("svc 0"
			 : "+r"(x0)
			 : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
			 : "memory");
	result = x0;
#else
	(void)number;
	(void)a;
#endif
	return (unsigned long)result > -4096UL ? -1 : result;
}

static bool forks(long number)
{
#ifdef SYS_fork
	if (number == SYS_fork)
		return true;
#endif
	return number == SYS_clone || number == SYS_clone3;
}

/* A child can only return through here if it has a copy of this stack, and so of all memory. */
static long forward_syscall(long number, const long a[])
{
	long result;

	if (number == SYS_setns)
		clock_before_setns((int)a[1]);
	result = NEXT(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
	if (number == SYS_setns)
		clock_after_setns();
	if (!result && forks(number))
		run_note_fork();
	return result;
}

static long forward_prctl(long number, const long a[])
{
	(void)number;
	return NEXT(prctl)((int)a[0], a[1], a[2], a[3], a[4]);
}

static long watch_for_filter(long number, const long a[], long (*forward)(long, const long[]))
{
	long result;

	if (early_phase())
		return early_syscall(number, a);
	if (number == SYS_prctl && (int)a[0] == PR_SET_NO_NEW_PRIVS && (int)a[1] == 1)
		sandbox_expect();
	if (installs_filter(number, a))
		sandbox_enter();
	if (forbids_counter(number, a))
		log_stop_clock();
	result = forward(number, a);
	if (result == -1 && installs_filter(number, a))
		sandbox_cancel();
	if (!result && number == SYS_prctl && (int)a[0] == PR_SET_NAME)
		thread_name_note(pthread_self(), (const char *)a[1]);
	return result;
}

EXPORT long syscall(long number, ...)
{
	long a[SYSCALL_ARGUMENTS];
	va_list more;

	va_start(more, number);
	for (size_t i = 0; i < SYSCALL_ARGUMENTS; i++)
		a[i] = va_arg(more, long);
	va_end(more);
	return watch_for_filter(number, a, forward_syscall);
}

EXPORT int prctl(int option, ...)
{
	long a[SYSCALL_ARGUMENTS];
	va_list more;

	a[0] = option;
	va_start(more, option);
	for (size_t i = 1; i < SYSCALL_ARGUMENTS - 1; i++)
		a[i] = va_arg(more, long);
	va_end(more);
	a[SYSCALL_ARGUMENTS - 1] = 0;
	return (int)watch_for_filter(SYS_prctl, a, forward_prctl);
}
