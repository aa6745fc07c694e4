/* SPDX-License-Identifier: MIT */
#include "sys/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct process process;
uint32_t process_filters;
THREAD_LOCAL uint32_t thread_unloading;

void *process_map(size_t size)
{
	void *start = process_is_sandboxed() ?
			      MAP_FAILED :
			      mmap(NULL, size, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (start == MAP_FAILED)
		return NULL;
	madvise(start, size, MADV_NOHUGEPAGE);
	return start;
}

/* The kernel reads the new mask before it rejects the operation. */
bool process_can_read(const void *address)
{
	return process_is_sandboxed() ||
	       checked(syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t))) == -EINVAL;
}

/* The caller is inside own_stack_run(). stdio would allocate. */
char *process_find_line(const char *path, const char *text, char *line, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char buffer[4096];
	bool found = false;
	size_t length = 0;
	ssize_t got;

	if (fd < 0)
		return NULL;
	while (!found && (got = read(fd, buffer, sizeof(buffer))) > 0) {
		for (ssize_t i = 0; i < got && !found; i++) {
			if (buffer[i] == '\n') {
				line[length] = '\0';
				length = 0;
				found = strstr(line, text);
			} else if (length + 1 < size) {
				line[length++] = buffer[i];
			}
		}
	}
	close(fd);
	return found ? line : NULL;
}

int process_count_filters(bool of_parent)
{
	char path[64] = "/proc/thread-self/status";
	char line[64];

	if (of_parent)
		snprintf(path, sizeof(path), "/proc/%d/status", getppid());
	/* Before Linux 5.9 there is only the mode, which is as good for telling none from some. */
	if (!process_find_line(path, "Seccomp_filters:\t", line, sizeof(line)) &&
	    !process_find_line(path, "Seccomp:\t", line, sizeof(line)))
		return -ENOENT;
	return (int)strtol(strchr(line, '\t'), NULL, 10);
}
