/* SPDX-License-Identifier: MIT */
/*
 * A child with no exit signal sends no SIGCHLD and is hidden from wait(), but
 * exec undoes both. So a middle child, which never execs, runs the tool. Both
 * share our memory until then, with all signals blocked; the tool unblocks them.
 */
#include "sys/launch.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "paths.h"
#include "sys/settings.h"

#define CHILD_STACK_BYTES (8 << 10)

#ifndef RUNTIME_TO_LIBDIR /* the 32-bit runtime lies deeper */
#define RUNTIME_TO_LIBDIR "."
#endif

struct launch {
	char path[PATH_MAX + sizeof(PATH_LIBDIR_TO_BINDIR) + 32];
	char *const *arguments;
	char *const *environment;
	bool quiet;
	int result;
};

bool launch_children_get_other_pids(void)
{
	struct stat own, children;

	/* A namespace has no name until it has a process. */
	return !stat("/proc/thread-self/ns/pid", &own) &&
	       (stat("/proc/thread-self/ns/pid_for_children", &children) ||
		own.st_ino != children.st_ino);
}

/* realpath may allocate, and a thread that we are holding may be inside malloc. */
static const char *resolve_links(const char *path, char *zeroed_buffer, size_t size)
{
	int fd = open(path, O_PATH | O_CLOEXEC);
	char link[64];

	snprintf(link, sizeof(link), "/proc/thread-self/fd/%d", fd);
	if (readlink(link, zeroed_buffer, size - 1) > 0)
		path = zeroed_buffer;
	close(fd);
	return path;
}

/* The directories beside a copied library may be anybody's, as those of /tmp are. */
static bool try_beside_library(char *path, size_t size, const char *directory)
{
	char buffer[PATH_MAX] = "";
	const char *real = resolve_links(settings.library, buffer, sizeof(buffer));
	const char *slash = strrchr(real, '/');
	struct stat library, tool;

	if (!slash)
		return false;
	snprintf(path, size, "%.*s/" RUNTIME_TO_LIBDIR "/%s/hotorder", (int)(slash - real), real,
		 directory);
	return !stat(real, &library) && !stat(path, &tool) && S_ISREG(tool.st_mode) &&
	       (tool.st_uid == library.st_uid || !tool.st_uid);
}

/* Never through PATH, which is the program's. */
static void find_tool(char *path, size_t size)
{
	if (!try_beside_library(path, size, PATH_LIBDIR_TO_BINDIR) &&
	    !try_beside_library(path, size, "../tools"))
		snprintf(path, size, "%s/hotorder", PATH_BINDIR);
}

static int run_child(int (*child)(void *), struct launch *launch, int exit_signal)
{
	char stack[CHILD_STACK_BYTES] __attribute__((aligned(16)));
	pid_t pid =
		clone(child, stack + sizeof(stack), CLONE_VM | CLONE_VFORK | exit_signal, launch);
	int status = 0;

	if (pid < 0)
		return -errno;
	while (waitpid(pid, &status, __WALL) < 0 && errno == EINTR)
		;
	return status;
}

static int exec_tool(void *context)
{
	struct launch *launch = context;

	close_range(STDERR_FILENO + 1, ~0u, 0);
	for (int fd = STDIN_FILENO; fd <= (launch->quiet ? STDERR_FILENO : STDOUT_FILENO); fd++) {
		close(fd);
		open("/dev/null", O_RDWR);
	}
	execve(launch->path, launch->arguments, launch->environment);
	launch->result = -errno;
	return 0;
}

static int wait_for_tool(void *context)
{
	struct launch *launch = context;
	int status;

	signal(SIGCHLD, SIG_DFL); /* an ignored one would take the status with it */
	status = run_child(exec_tool, launch, SIGCHLD);
	if (!launch->result)
		launch->result = status;
	close_range(0, ~0u, 0); /* valgrind makes this a fork, and flushes its copy of stdio */
	return 0;
}

int launch_tool(char *const arguments[], char *const environment[], bool quiet)
{
	struct launch launch = { .arguments = arguments,
				 .environment = environment,
				 .quiet = quiet };
	int status;

	find_tool(launch.path, sizeof(launch.path));
	/* The children's stacks are parts of ours that stay untouched while we wait. */
	status = run_child(wait_for_tool, &launch, 0);
	return launch.result ? launch.result : status;
}
