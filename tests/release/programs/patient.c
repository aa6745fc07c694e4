/* SPDX-License-Identifier: MIT */
/* Blocks in system calls under a hail of ignored signals, none of which may show. */
#include <errno.h>
#include <linux/aio_abi.h>
#include <linux/io_uring.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>

#include "check.h"

#define BYTES (4 << 20)
#define TIMEOUT_MS 100

static const struct timespec timeout = { 0, TIMEOUT_MS * 1000000L };
static unsigned char sent[BYTES], received[BYTES];

static long now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* It never lets up, so a timeout that began anew with each signal would never come. */
static pid_t start_hail(void)
{
	static const int signals[] = { SIGCHLD, SIGWINCH, SIGURG, SIGUSR2 };
	pid_t parent = getpid(), child;

	signal(SIGUSR2, SIG_IGN);
	child = fork();
	for (unsigned int i = 0; !child; i++) {
		if (kill(parent, signals[i % 4]))
			_exit(0);
		usleep(1000);
	}
	return child;
}

static pid_t start_slow_reader(const int ends[2], size_t size)
{
	pid_t child = fork();

	if (child)
		return child;
	close(ends[1]);
	for (size_t done = 0; done < size; usleep(1000)) {
		ssize_t more = read(ends[0], received + done, size - done);

		CHECK(more > 0);
		done += (size_t)more;
	}
	_exit(memcmp(sent, received, size) != 0);
}

static void transfer(void)
{
	int ends[2];
	pid_t reader;

	CHECK(getrandom(sent, BYTES, 0) == BYTES && !pipe(ends));
	reader = start_slow_reader(ends, BYTES);
	CHECK(write(ends[1], sent, BYTES) == BYTES);
	check_child(reader);
	reader = start_slow_reader(ends, BYTES);
	CHECK(writev(ends[1],
		     (struct iovec[]){ { sent, 100000 }, { sent + 100000, BYTES - 100000 } },
		     2) == BYTES);
	check_child(reader);
	CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	reader = start_slow_reader(ends, BYTES);
	CHECK(send(ends[1], sent, BYTES, 0) == BYTES);
	check_child(reader);
}

static void write_to_quitter(void)
{
	ssize_t written;
	int ends[2];

	signal(SIGPIPE, SIG_IGN);
	CHECK(!pipe(ends));
	start_slow_reader(ends, BYTES / 8);
	close(ends[0]);
	written = write(ends[1], sent, BYTES);
	CHECK(written >= BYTES / 8 && written < BYTES);
	CHECK(write(ends[1], sent, 1) == -1 && errno == EPIPE);
}

static void wait_out(void)
{
	int poller = epoll_create1(0), semaphores = semget(IPC_PRIVATE, 1, 0600);
	struct epoll_event event;
	long start = now_ms();
	sigset_t none;

	sigemptyset(&none);
	CHECK(!epoll_wait(poller, &event, 1, TIMEOUT_MS) && now_ms() - start >= TIMEOUT_MS);
	CHECK(!epoll_pwait(poller, &event, 1, TIMEOUT_MS, &none));
	CHECK(now_ms() - start >= 2 * (long)TIMEOUT_MS);
	CHECK(sigtimedwait(&none, NULL, &timeout) == -1 && errno == EAGAIN);
	CHECK(now_ms() - start >= 3 * (long)TIMEOUT_MS);
	CHECK(semtimedop(semaphores, &(struct sembuf){ 0, -1, 0 }, 1, &timeout) == -1 &&
	      errno == EAGAIN);
	CHECK(!semctl(semaphores, 0, IPC_RMID) && now_ms() - start >= 4 * (long)TIMEOUT_MS);
}

/* A kernel or a sandbox may have neither of these. */
static void wait_for_completions(void)
{
	static const struct __kernel_timespec wide_timeout = { 0, TIMEOUT_MS * 1000000L };
	const struct io_uring_getevents_arg extras = { .ts = (uintptr_t)&wide_timeout };
	const long flags = IORING_ENTER_GETEVENTS | IORING_ENTER_EXT_ARG;
	long ring = syscall(SYS_io_uring_setup, 1, &(struct io_uring_params){ 0 }),
	     start = now_ms();
	aio_context_t context = 0;

	CHECK(ring < 0 ||
	      (syscall(SYS_io_uring_enter, ring, 0, 1, flags, &extras, sizeof(extras)) == -1 &&
	       errno == ETIME && now_ms() - start >= TIMEOUT_MS));
	start = now_ms();
	CHECK(syscall(SYS_io_setup, 1, &context) ||
	      (!syscall(SYS_io_getevents, context, 1, 1, &(struct io_event){ 0 }, &timeout) &&
	       now_ms() - start >= TIMEOUT_MS));
}

static void on_alarm(int number)
{
	(void)number;
}

/* A handler still ends both kinds, and the count is then all that was written. */
static void be_interrupted(void)
{
	struct epoll_event event;
	ssize_t written;
	int ends[2];

	CHECK(!sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_alarm }, NULL));
	ualarm(50000, 50000);
	CHECK(epoll_wait(epoll_create1(0), &event, 1, 600000) == -1 && errno == EINTR);
	CHECK(!pipe(ends));
	written = write(ends[1], sent, BYTES);
	ualarm(0, 0);
	CHECK(written > 0 && read(ends[0], received, BYTES) == written);
}

static int is_traced(void)
{
	char status[4096] = "";
	int fd = open("/proc/self/status", O_RDONLY);

	CHECK(read(fd, status, sizeof(status) - 1) > 0 && !close(fd));
	return !strstr(status, "\nTracerPid:\t0");
}

/* The tracer leaves during this write. What it returns must be what the reader got. */
static void outlast_recording(void)
{
	int ends[2];
	pid_t reader;

	CHECK(getrandom(sent, 256, 0) == 256 && !pipe(ends));
	for (size_t i = 256; i < BYTES; i++)
		sent[i] = (unsigned char)(sent[i - 251] + i / 4096);
	reader = fork();
	if (!reader) {
		CHECK(poll(&(struct pollfd){ ends[0], POLLIN, 0 }, 1, -1) == 1);
		CHECK(!kill(getppid(), SIGWINCH) && dprintf(STDOUT_FILENO, "writing\n") > 0);
		while (is_traced())
			usleep(1000);
		check_child(start_slow_reader(ends, BYTES));
		_exit(0);
	}
	for (size_t done = 0; done < BYTES;) {
		ssize_t more = write(ends[1], sent + done, BYTES - done);

		CHECK(more > 0);
		done += (size_t)more;
	}
	check_child(reader);
	CHECK(!poll(&(struct pollfd){ ends[0], POLLIN, 0 }, 1, 0)); /* nothing was written twice */
}

int main(int argc, char **argv)
{
	pid_t hail = start_hail();

	if (argc > 1 && !strcmp(argv[1], "outlast")) {
		outlast_recording();
	} else {
		transfer();
		write_to_quitter();
		wait_out();
		wait_for_completions();
		be_interrupted();
	}
	kill(hail, SIGKILL);
	return 0;
}
