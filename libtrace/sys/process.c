/* SPDX-License-Identifier: MIT */
#include "sys/process.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sys/image.h"
#include "sys/imports.h"

struct process process;
uint32_t process_filters;
bool process_has_doubted_filter;
THREAD_LOCAL uint32_t thread_unloading;

static void *map_private(size_t size)
{
	void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	return start == MAP_FAILED ? NULL : start;
}

/* MCL_FUTURE locks each new mapping against the program's limit, but not one that grows. */
void *process_grow(void *page, size_t size)
{
	void *start;

	munlock(page, 1);
	start = mremap(page, 1, size, MREMAP_MAYMOVE);
	return start == MAP_FAILED ? NULL : start;
}

void *process_map(size_t size)
{
	void *page, *start;

	if (process_is_sandboxed())
		return process_may_use_files() ? map_private(size) : NULL;
	page = map_private(1);
	start = page ? process_grow(page, size) : NULL;
	if (start)
		madvise(start, size, MADV_NOHUGEPAGE);
	else if (page)
		munmap(page, 1);
	return start;
}

void process_wipe(void)
{
	memset(&process, 0,
	       offsetof(struct process, threads) + process.threads_used * sizeof(*process.threads));
}

/* The kernel reads the new mask before it rejects the operation. */
bool process_can_read(const void *address)
{
	return process_is_sandboxed() ||
	       checked(syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t))) == -EINVAL;
}

static bool line_matches(const char *line, const char *text)
{
	if (*text == '^')
		return text_starts_with(line, text + 1);
	while (*line && !text_starts_with(line, text))
		line++;
	return *line;
}

/* stdio would allocate. */
char *process_find_line(const char *path, const char *text, char *line, size_t size)
{
	long fd = imports_syscall(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_CLOEXEC, 0), got;
	char buffer[512]; /* the first hook may be on a small stack */
	bool found = false;
	size_t length = 0;

	if (fd < 0)
		return NULL;
	while (!found &&
	       (got = imports_syscall(SYS_read, fd, (long)buffer, sizeof(buffer), 0)) > 0) {
		for (long i = 0; i < got && !found; i++) {
			if (buffer[i] == '\n') {
				line[length] = '\0';
				length = 0;
				found = line_matches(line, text);
			} else if (length + 1 < size) {
				line[length++] = buffer[i];
			}
		}
	}
	imports_syscall(SYS_close, fd, 0, 0, 0);
	return found ? line : NULL;
}

NOINLINE uint32_t process_pid_namespace(void)
{
	struct stat status;

	if (!load(&process.pid_namespace) && !stat("/proc/self/ns/pid", &status))
		store(&process.pid_namespace, (uint32_t)status.st_ino);
	return process.pid_namespace;
}
