/* SPDX-License-Identifier: MIT */
/*
 * A busy server and its clients, in one process, which ends with 1 at a wrong
 * answer or an interrupted call. Threads and children come and go all the time.
 * It repeats each line of its input once it has served more requests, and has done
 * what the line says. With "sigtrap" it handles that, and blocks it; with "steady"
 * nothing comes or goes.
 */
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "check.h"

enum { PAIRS = 3, REQUESTS_PER_LINE = 20 };

extern const char __executable_start[], etext[];
static atomic_long served, served_by_pair[PAIRS], churned;
static int client_sockets[PAIRS];
static volatile sig_atomic_t traps_handled;
static int uses_sigtrap;

#define STEP(n)                                                 \
	NOINLINE static unsigned long step_##n(unsigned long x) \
	{                                                       \
		__asm__ volatile("" : "+r"(x));                 \
		return x * 31 + (n);                            \
	}
STEP(0)
STEP(1)
STEP(2)
STEP(3)
STEP(4)
STEP(5)
STEP(6)
STEP(7)
LEAF(in_thread)
LEAF(in_child)
LEAF(on_request)
LEAF(never)

static unsigned long (*const steps[])(unsigned long) = { step_0, step_1, step_2, step_3,
							 step_4, step_5, step_6, step_7 };

static void check_mask(void)
{
	sigset_t mask;

	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	CHECK(sigismember(&mask, SIGTRAP) == uses_sigtrap);
}

static void *serve(void *socket)
{
	struct epoll_event event = { .events = EPOLLIN };
	int fd = (int)(long)socket, poller = epoll_create1(0);
	unsigned long number;

	epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event);
	for (;;) {
		while (epoll_wait(poller, &event, 1, -1) != 1)
			CHECK(errno == EINTR && getenv("MAY_BE_INTERRUPTED"));
		CHECK(read(fd, &number, sizeof(number)) == sizeof(number));
		number = steps[number % 8](number);
		CHECK(write(fd, &number, sizeof(number)) == sizeof(number));
		check_mask();
	}
}

static void *request(void *pair)
{
	int fd = client_sockets[(long)pair];

	for (unsigned long number = 0, answer;; number++) {
		CHECK(write(fd, &number, sizeof(number)) == sizeof(number));
		CHECK(read(fd, &answer, sizeof(answer)) == sizeof(answer));
		CHECK(answer == number * 31 + number % 8);
		served++;
		served_by_pair[(long)pair]++;
	}
}

static void *visit(void *unused)
{
	in_thread();
	check_mask();
	return unused;
}

static void *churn(void *unused)
{
	for (;;) {
		pid_t child = fork();

		if (!child) {
			in_child();
			_exit(0);
		}
		run_threads(2, visit);
		check_child(child);
		churned++;
	}
	return unused;
}

static void on_trap(int number)
{
	traps_handled += number == SIGTRAP;
}

static void mask(int how, int number)
{
	sigset_t one;

	sigemptyset(&one);
	sigaddset(&one, number);
	pthread_sigmask(how, &one, NULL);
}

static void check_handler(void)
{
	traps_handled = 0;
	raise(SIGTRAP);
	mask(SIG_UNBLOCK, SIGTRAP);
	mask(SIG_BLOCK, SIGTRAP);
	CHECK(traps_handled == 1);
}

/* Its code has the same offsets in the file as in memory. */
static void check_code(void)
{
	size_t size = (size_t)(etext - __executable_start), start = 4096;
	int fd = open("/proc/self/exe", O_RDONLY);
	const char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);

	CHECK(file != MAP_FAILED &&
	      !memcmp(file + start, __executable_start + start, size - start));
	munmap((void *)file, size);
	close(fd);
}

static void await_more(atomic_long *count, long more)
{
	for (long wanted = *count + more; *count < wanted;)
		usleep(200);
}

static void obey(const char *line)
{
	static void *library;

	if (!strcmp(line, "call\n"))
		on_request();
	if (!strcmp(line, "load\n"))
		CHECK((library = dlopen("./libplug.so", RTLD_NOW)));
	if (!strcmp(line, "plug\n"))
		((void (*)(void))dlsym(library, "plug"))();
	if (!strcmp(line, "unload\n") && library)
		dlclose(library);
	if (!strcmp(line, "exec\n"))
		CHECK(!system("./prog >/dev/null"));
	if (!strcmp(line, "intact\n"))
		check_code();
	if (!strcmp(line, "churn\n")) /* the first may have begun already */
		await_more(&churned, 2);
	for (int i = 0; !strcmp(line, "settle\n") && i < PAIRS; i++)
		await_more(&served_by_pair[i], REQUESTS_PER_LINE);
	if (uses_sigtrap)
		check_handler();
}

int main(int argc, char **argv)
{
	char line[64];

	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	mask(SIG_BLOCK, SIGCHLD); /* which can interrupt epoll_wait() with no tracer, too */
	uses_sigtrap = argc > 1 && !strcmp(argv[1], "sigtrap");
	if (uses_sigtrap) {
		signal(SIGTRAP, on_trap);
		mask(SIG_BLOCK, SIGTRAP);
	}
	for (long i = 0; i < PAIRS; i++) {
		pthread_t thread;
		int ends[2];

		CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
		pthread_create(&thread, NULL, serve, (void *)(long)ends[0]);
		client_sockets[i] = ends[1];
		pthread_create(&thread, NULL, request, (void *)i);
	}
	if (argc < 2 || strcmp(argv[1], "steady") != 0)
		start_thread(churn);
	while (fgets(line, sizeof(line), stdin)) {
		obey(line);
		await_more(&served, REQUESTS_PER_LINE);
		fputs(line, stdout);
		fflush(stdout);
	}
	_exit(0);
}
