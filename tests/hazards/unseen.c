/* SPDX-License-Identifier: MIT */
/*
 * It prints its descriptors, threads, children and signal state, at the very end too.
 *
 * expect: main=1 many=1
 */
#include "common.h"
#include <dirent.h>

MANY_CALLERS(many)

static int count_entries(const char *path)
{
	DIR *directory = opendir(path);
	int count = 0;
	while (readdir(directory))
		count++;
	closedir(directory);
	return count;
}

static void describe(void)
{
	sigset_t blocked, pending;
	sigprocmask(SIG_SETMASK, NULL, &blocked);
	sigpending(&pending);
	dprintf(STDOUT_FILENO, "%d descriptors, %d threads, wait %d, blocked %d, SIGCHLD %d\n",
		count_entries("/proc/self/fd"), count_entries("/proc/self/task"),
		waitpid(-1, NULL, __WALL | WNOHANG), sigismember(&blocked, SIGTERM),
		sigismember(&pending, SIGCHLD));
}

/* stdio is flushed after every exit handler, ours included. */
static ssize_t on_flush(void *cookie, const char *bytes, size_t size)
{
	describe();
	return (ssize_t)size;
}

int main(void)
{
	sigset_t child;
	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, NULL);
	many();
	describe();
	return fputc('x', fopencookie(NULL, "w", (cookie_io_functions_t){ .write = on_flush })) ==
	       EOF;
}
