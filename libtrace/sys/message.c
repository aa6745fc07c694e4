/* SPDX-License-Identifier: MIT */
#include "sys/message.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "sys/process.h"

#define MAX_PARTS 8

static struct {
	bool open;
	dev_t device;
	ino_t inode;
} stream;

void message_capture_stream(void)
{
	struct stat status;

	stream.open = !fstat(STDERR_FILENO, &status);
	if (stream.open) {
		stream.device = status.st_dev;
		stream.inode = status.st_ino;
	}
}

NOINLINE bool message_stream_is_intact(void)
{
	struct stat status;

	return stream.open && !fstat(STDERR_FILENO, &status) && status.st_dev == stream.device &&
	       status.st_ino == stream.inode;
}

const char *message_error(int negative_errno)
{
	const char *text = strerrordesc_np(-negative_errno);

	return text ? text : "unknown error";
}

uint64_t signals_pending(void)
{
	uint64_t pending = 0;

	syscall(SYS_rt_sigpending, &pending, sizeof(pending));
	return pending;
}

void signals_discard_new(uint64_t candidates, uint64_t pending_before)
{
	static const long no_wait[2];
	uint64_t unwanted = candidates & ~pending_before & signals_pending();

	while (unwanted &&
	       syscall(SYS_rt_sigtimedwait, &unwanted, NULL, no_wait, sizeof(unwanted)) > 0)
		;
}

/* A path may hold a newline or an escape sequence: the part ends there. */
static struct iovec printable(const char *text)
{
	size_t length = 0;

	while ((uint8_t)text[length] >= ' ')
		length++;
	return (struct iovec){ (void *)text, length };
}

/* A sandbox cannot hold signals off, so it keeps quiet where writing could raise one. */
static NOINLINE bool write_is_harmless(void)
{
	struct rlimit limit;
	struct stat status;
	char line[64];

	if (fstat(STDERR_FILENO, &status))
		return false;
	if (S_ISREG(status.st_mode))
		return !getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur == RLIM_INFINITY;
	return S_ISCHR(status.st_mode) ||
	       (process_find_line("/proc/self/status", "^SigIgn:", line, sizeof(line)) &&
		strtoull(strchr(line, ':') + 1, NULL, 16) & SIGNAL_BIT(SIGPIPE));
}

void message_write(const char *const parts[], size_t count)
{
	/* A closed pipe, a size limit or a background terminal must not signal the program. */
	uint64_t raised = SIGNAL_BIT(SIGPIPE) | SIGNAL_BIT(SIGXFSZ) | SIGNAL_BIT(SIGTTOU);
	struct iovec line[MAX_PARTS + 2] = { printable("hotorder: ") };
	uint64_t mask, pending;
	size_t used = 1;

	if (!process_may_use_files() || !message_stream_is_intact())
		return;
	for (size_t i = 0; i < count && i < MAX_PARTS; i++)
		line[used++] = printable(parts[i]);
	line[used++] = (struct iovec){ (void *)"\n", 1 };
	if (process_is_sandboxed()) {
		for (size_t i = write_is_harmless() ? 0 : used; i < used; i++)
			syscall(SYS_write, STDERR_FILENO, line[i].iov_base, line[i].iov_len);
		return;
	}
	syscall(SYS_rt_sigprocmask, SIG_BLOCK, &raised, &mask, sizeof(mask));
	pending = signals_pending();
	if (syscall(SYS_writev, STDERR_FILENO, line, used) < 0)
		signals_discard_new(raised, pending);
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof(mask));
}
