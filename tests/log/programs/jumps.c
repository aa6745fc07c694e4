/* SPDX-License-Identifier: MIT */
/*
 * Makes random calls, and prints each at the depth that it knows it has. On the
 * way it jumps, raises signals, and goes through libc. Usage: jumps SEED
 */
#include <alloca.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define UNSEEN __attribute__((no_instrument_function))
#define APART __attribute__((noinline))
#define INLINED inline __attribute__((always_inline))
#define MAX_DEPTH 12
#define CALLS 20000

/* A macro, so that the calls come from the function that was entered. */
#define BODY(depth)                                                                               \
	for (int more = announce(__func__, depth); more; more--) {                                \
		int choice = rand() % 16; /* NOLINT(cert-msc30-c,cert-msc50-cpp) */               \
		if (choice == 0 && target)                                                        \
			siglongjmp(*target, 1);                                                   \
		else if (choice == 1 && !in_handler)                                              \
			raise(signal_for((depth) + 1));                                           \
		else if (choice == 2)                                                             \
			qsort_r((int[]){ 1, 2 }, 2, sizeof(int), compare, &(int){ (depth) + 1 }); \
		else if (choice == 3)                                                             \
			catcher((depth) + 1);                                                     \
		else if (choice == 4)                                                             \
			many_arguments(1, 2, 3, 4, 5, 6, 7, (depth) + 1);                         \
		else if (choice == 5)                                                             \
			small((depth) + 1);                                                       \
		else                                                                              \
			functions[choice % 5]((depth) + 1);                                       \
	}

static void catcher(int depth), small(int depth), large(int depth), moving(int depth),
	holder(int depth);
static int compare(const void *a, const void *b, void *depth);
void many_arguments(long a, long b, long c, long d, long e, long f, long g, int depth);

static void (*volatile const functions[])(int) = { catcher, small, large, moving, holder };
static sigjmp_buf *volatile target;
static volatile int calls, in_handler, handler_depth;

static UNSEEN APART int announce(const char *name, int depth)
{
	printf("%*s%s\n", 2 * depth, "", name);
	return ++calls < CALLS && depth < MAX_DEPTH ? rand() % 4 : 0; /* NOLINT */
}

static UNSEEN APART int signal_for(int depth)
{
	handler_depth = depth;
	return calls % 2 ? SIGUSR1 : SIGUSR2;
}

static APART void small(int depth)
{
	BODY(depth)
}

static APART void large(int depth)
{
	char room[3000];

	__asm__ volatile("" : : "r"(room) : "memory");
	BODY(depth)
}

static APART void moving(int depth)
{
	__asm__ volatile("" : : "r"(alloca(16 + calls % 200)) : "memory");
	BODY(depth)
}

APART void many_arguments(long a, long b, long c, long d, long e, long f, long g, int depth)
{
	__asm__ volatile("" : : "r"(a + b + c + d + e + f + g));
	BODY(depth)
}

static INLINED void inner(int depth)
{
	BODY(depth)
}

static INLINED void outer(int depth)
{
	for (int more = announce(__func__, depth); more; more--)
		inner(depth + 1);
}

static APART void holder(int depth)
{
	for (int more = announce(__func__, depth); more; more--)
		outer(depth + 1);
}

static APART int compare(const void *a, const void *b, void *depth)
{
	BODY(*(int *)depth)
	return a != b;
}

static APART void handler(int signal)
{
	int depth = handler_depth;

	in_handler = signal;
	BODY(depth)
	in_handler = 0;
}

static APART void catcher(int depth)
{
	sigjmp_buf here, *outer_target = target;
	int was_in_handler = in_handler;

	for (volatile int more = announce(__func__, depth); more; more--) {
		target = &here;
		if (sigsetjmp(here, 1))
			in_handler = was_in_handler;
		else if (calls % 4 == 0)
			inner(depth + 1);
		else
			functions[calls % 5](depth + 1);
	}
	target = outer_target;
}

int main(int argc, char **argv)
{
	char stack[1 << 18]; /* above the frames that it interrupts */

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = handler }, NULL);
	sigaction(SIGUSR2, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK },
		  NULL);
	srand(argc > 1 ? (unsigned)*argv[1] : 0);
	announce(__func__, 0);
	while (calls < CALLS)
		catcher(1);
	return 0;
}
