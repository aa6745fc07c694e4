/* SPDX-License-Identifier: MIT */
#include "sys/seccomp.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "sys/imports.h"
#include "sys/launch.h"
#include "sys/process.h"
#include "sys/settings.h"

#define OWN_STATUS "/proc/thread-self/status"
#define STAT_FLAGS 6 /* the field of /proc/PID/stat, counted from the state */
#define HAS_NOT_EXECED 0x40

static long filters_at_start;
static bool is_inspected;

/* The number in a line of a status file, or -ENOENT. */
static long read_status(const char *path, const char *label)
{
	char line[64];
	const char *next = process_find_line(path, label, line, sizeof(line));
	long number = 0;

	if (!next)
		return -ENOENT;
	for (; *next; next++)
		if (*next >= '0' && *next <= '9')
			number = number * 10 + (*next - '0');
	return number;
}

/* Before Linux 5.9 there is only the mode, which is as good for telling none from some. */
static long count_filters(const char *path)
{
	long count = read_status(path, "^Seccomp_filters:");

	return count < 0 ? read_status(path, "^Seccomp:") : count;
}

/* Without /proc, there is only a way of asking that a filter could forbid. */
static long count_own_filters(void)
{
	long count = count_filters(OWN_STATUS);

	return count < 0 ? imports_syscall(SYS_prctl, PR_GET_SECCOMP, 0, 0, 0) > 0 : count;
}

void seccomp_inspect(void)
{
	if (!load(&is_inspected))
		seccomp_inspect_again();
}

void seccomp_inspect_again(void)
{
	long count = count_own_filters();

	if (count > load(&filters_at_start)) {
		store(&filters_at_start, count);
		store(&process_has_doubted_filter, true);
	}
	store(&is_inspected, true);
}

static bool has_execed(long pid)
{
	char path[64], line[256];
	const char *field;

	snprintf(path, sizeof(path), "/proc/%ld/stat", pid);
	field = process_find_line(path, "^", line, sizeof(line)) ? strrchr(line, ')') : NULL;
	for (int i = 0; field && i <= STAT_FLAGS; i++)
		field = strchr(field + 1, ' ');
	return field && !(strtoul(field, NULL, 10) & HAS_NOT_EXECED);
}

/*
 * Docker's and Podman's filter is wide, and they start a process from outside its
 * namespace. Unlike a sandbox's launcher, they need no no_new_privs to set it.
 */
static bool has_only_containers_filter(void)
{
	return filters_at_start == 1 && !read_status(OWN_STATUS, "^NoNewPrivs:") &&
	       (!access("/.dockerenv", R_OK) || !access("/run/.containerenv", R_OK));
}

/*
 * Whether an ancestor has forked under all our filters. One that has not exec'd may have
 * set them since, as a sandbox's own first process does.
 */
static bool filters_allow_fork(void)
{
	long ancestor = read_status(OWN_STATUS, "^PPid:");
	char path[64];

	while (ancestor > 0) {
		snprintf(path, sizeof(path), "/proc/%ld/status", ancestor);
		if (count_filters(path) < filters_at_start)
			return false;
		if (has_execed(ancestor))
			return true;
		ancestor = read_status(path, "^PPid:");
	}
	return !ancestor && has_only_containers_filter();
}

/* Every kind of call that the runtime makes outside a sandbox, with arguments that do nothing. */
static void make_every_call(void)
{
	static const long bare[] = { SYS_rt_sigaction,
				     SYS_rt_sigpending,
				     SYS_rt_sigqueueinfo,
				     SYS_rt_tgsigqueueinfo,
				     SYS_rt_sigtimedwait,
				     SYS_sigaltstack,
				     SYS_getcwd,
				     SYS_get_robust_list,
				     SYS_gettid,
				     SYS_getpid,
				     SYS_getppid,
				     SYS_faccessat,
				     SYS_writev,
				     SYS_nanosleep,
				     SYS_getdents64,
				     SYS_sched_getaffinity,
				     SYS_sched_getscheduler };
	static const int advice[] = { MADV_RANDOM,     MADV_DONTNEED,	MADV_DONTDUMP,
				      MADV_NOHUGEPAGE, MADV_WIPEONFORK, MADV_POPULATE_WRITE };
	struct statvfs disk;
	char byte = 0;
	long sum = 0;

	for (size_t i = 0; i < ARRAY_SIZE(bare); i++)
		syscall(bare[i], -1L, 0L, 0L, 0L);
	for (size_t i = 0; i < ARRAY_SIZE(advice); i++)
		madvise(&process, 0, advice[i]);
	sum += syscall(SYS_futex, &sum, FUTEX_WAKE_PRIVATE, 1);
	sum += mkdir("", 0) + mkdirat(AT_FDCWD, "", 0) + unlinkat(AT_FDCWD, "", 0);
	sum += renameat(AT_FDCWD, "", AT_FDCWD, "") + readlink("", &byte, 1) + access("", R_OK);
	sum += flock(-1, LOCK_SH) + ftruncate(-1, 0) + pwrite(-1, &byte, 1, 0);
	sum += fcntl(-1, F_OFD_GETLK, &(struct flock){ 0 }) + fstatvfs(-1, &disk);
	sum += munlock(&process, 0) + munmap(&process, 0) + geteuid();
	sum += mremap(&process, 0, 0, MREMAP_MAYMOVE) == MAP_FAILED;
	sum += setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
	sum += prctl(PR_GET_SECCOMP, 0L, 0L, 0L, 0L);
	__asm__ volatile("" : : "r"(sum)); /* libc insists that results are used */
}

/* A child with no exit signal is hidden from the program. */
static bool child_survives_calls(void)
{
	static const struct rlimit no_core = { 1, 1 }; /* 0 does not stop a core_pattern pipe */
	static const uint64_t all = UINT64_MAX;
	long child = syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L), waited;
	int status = -1;

	if (!child) {
		setrlimit(RLIMIT_CORE, &no_core);
		syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, NULL, sizeof(all));
		make_every_call();
		syscall(SYS_exit_group, 0);
	}
	do
		waited =
			child < 0 ? 0 : imports_syscall(SYS_wait4, child, (long)&status, __WALL, 0);
	while (waited == -EINTR);
	return !status;
}

void seccomp_try_inherited(void)
{
	static bool tried;

	if (!process_has_doubted_filter || exchange(&tried, true))
		return;
	if (settings.trusts_filter ||
	    (filters_allow_fork() && !launch_children_get_other_pids() && child_survives_calls()))
		store(&process_has_doubted_filter, false);
}

bool seccomp_is_unchanged(void)
{
	return prctl(PR_GET_SECCOMP, 0L, 0L, 0L, 0L) <= 0 ||
	       count_own_filters() == filters_at_start;
}

uint32_t seccomp_read_pid(void)
{
	long pid = read_status(OWN_STATUS, "^Tgid:");

	return pid < 0 ? 0 : (uint32_t)pid;
}
