/* SPDX-License-Identifier: MIT */
/*
 * Is hard to attach to, in the way that its argument names. It prints "ready" and calls
 * `work` until the file "stop" is there. A transfer must then have been whole.
 */
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include "../../hazards/sandbox.h"
#include "check.h"

#define BYTES (1 << 20)

extern char _init[], etext[]; /* NOLINT(bugprone-reserved-identifier): the linker's names */
void move_text(char *from, const char *to, const char *how);

static unsigned char sent[BYTES], received[BYTES];
static int ends[2];

LEAF(work)

static void work_until_stopped(void)
{
	for (; access("stop", F_OK); usleep(1000))
		work();
}

static int file_of(const unsigned char *bytes)
{
	int fd = memfd_create("bytes", 0);

	CHECK(write(fd, bytes, BYTES) == BYTES);
	return fd;
}

static ssize_t transfer(const char *how)
{
	unsigned char *bytes = *how == 'r' ? received : sent;
	struct iovec pieces[] = { { bytes, 10 },
				  { bytes + 10, BYTES / 2 - 10 },
				  { bytes + BYTES / 2, BYTES / 2 } };
	struct msghdr message = { .msg_iov = pieces, .msg_iovlen = 3 };

	if (!strcmp(how, "writev"))
		return writev(ends[0], pieces, 3);
	if (!strcmp(how, "sendmsg"))
		return sendmsg(ends[0], &message, 0);
	if (!strcmp(how, "recvmsg"))
		return recvmsg(ends[0], &message, MSG_WAITALL);
	if (!strcmp(how, "recv"))
		return recv(ends[0], bytes, BYTES, MSG_WAITALL);
	if (!strcmp(how, "sendfile"))
		return sendfile(ends[0], file_of(bytes), &(off_t){ 0 }, BYTES);
	return write(ends[0], bytes, BYTES);
}

/* The child moves the first few bytes at once, and the rest when it is time to stop. */
static void block_in_transfer(const char *how)
{
	pid_t child;

	for (size_t i = 0; i < BYTES; i++)
		sent[i] = (unsigned char)(i + i / 251);
	CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	child = fork();
	if (!child) {
		CHECK(*how == 'r' ? write(ends[1], sent, 100) == 100 :
				    read(ends[1], received, 100) == 100);
		dprintf(STDOUT_FILENO, "ready\n");
		for (; access("stop", F_OK); usleep(1000))
			kill(getppid(), SIGWINCH);
		CHECK(*how == 'r' ? write(ends[1], sent + 100, BYTES - 100) == BYTES - 100 :
				    recv(ends[1], received + 100, BYTES - 100, MSG_WAITALL) ==
					    BYTES - 100);
		_exit(*how != 'r' && memcmp(sent, received, BYTES) != 0);
	}
	CHECK(transfer(how) == BYTES && (*how != 'r' || !memcmp(sent, received, BYTES)));
	check_child(child);
}

int main(int argc, char **argv)
{
	CHECK(argc == 3);
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	if (!strcmp(argv[1], "transfer")) {
		block_in_transfer(argv[2]);
		return 0;
	}
	if (!strcmp(argv[1], "moved"))
		move_text(_init, etext, argv[2]);
	if (!strcmp(argv[1], "filtered"))
		CHECK(!filter_calls(KILL, SYS_memfd_create, SYS_munmap));
	dprintf(STDOUT_FILENO, "ready\n");
	work_until_stopped();
	_exit(0);
}
