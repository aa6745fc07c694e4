# SPDX-License-Identifier: MIT
# A call's depth does not depend on where a coroutine's stack lies, or on how low on the stack the
# first call after a longjmp begins.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

need clang
cat >prelude.h <<-'END'
	#include <pthread.h>
	#include <setjmp.h>
	#include <signal.h>
	#include <stdlib.h>
	#include <sys/mman.h>
	#include <ucontext.h>
	#define APART __attribute__((noinline))
	#define USE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")
END
cat >coroutine.c <<-'END'
	#include "prelude.h"
	enum { SIZE = 65536 };
	static ucontext_t outside, inside;
	APART void in_coroutine(void) { USE(0); }
	APART void after(void) { USE(0); }
	APART void coroutine(void) { in_coroutine(); swapcontext(&inside, &outside); in_coroutine(); }
	APART void resume(void) { swapcontext(&outside, &inside); after(); }
	APART void *schedule(void *given)
	{
		char own[SIZE];
		getcontext(&inside);
		inside.uc_stack = (stack_t){ .ss_sp = given ? given : own, .ss_size = SIZE };
		inside.uc_link = &outside;
		makecontext(&inside, coroutine, 0);
		resume();
		resume();
		after();
		return 0;
	}
	int main(int argc, char **argv)
	{
		char own[SIZE], *block = mmap(0, 9 * SIZE, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		pthread_attr_t below;
		pthread_t thread;
		if (*argv[1] != 't')
			return !!schedule(*argv[1] == 'h' ? malloc(SIZE) : *argv[1] == 'm' ? own : 0);
		pthread_attr_init(&below);
		pthread_attr_setstack(&below, block, 8 * SIZE);
		return pthread_create(&thread, &below, schedule, block + 8 * SIZE) || pthread_join(thread, 0);
	}
END
cat >switch.c <<-'END'
	#include "prelude.h"
	static jmp_buf outside, inside;
	static ucontext_t first;
	APART void in_coroutine(void) { USE(0); }
	APART void after(void) { USE(0); }
	APART void coroutine(void) { for (;;) { in_coroutine(); if (!_setjmp(inside)) _longjmp(outside, 1); } }
	APART void resume(int again) { if (!_setjmp(outside)) { if (again) _longjmp(inside, 1); setcontext(&first); } after(); }
	APART void schedule(void)
	{
		char own[65536];
		getcontext(&first);
		first.uc_stack = (stack_t){ .ss_sp = own, .ss_size = sizeof(own) };
		makecontext(&first, coroutine, 0);
		resume(0);
		resume(1);
		after();
	}
	int main(void) { schedule(); }
END
cat >jump.c <<-'END'
	#include "prelude.h"
	static jmp_buf back;
	APART void leaf(void) { USE(0); }
	APART void large(void) { char buffer[100000]; USE(buffer); }
	APART int compare(const void *a, const void *b) { return 0; }
	APART void deep(int levels) { if (levels) deep(levels - 1); else longjmp(back, 1); USE(0); }
	APART void handle(int signal) { deep(3); }
	APART void interrupt(void *stack)
	{
		sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = 65536 }, 0);
		sigaction(SIGUSR1, &(struct sigaction){ handle, .sa_flags = SA_ONSTACK | SA_NODEFER }, 0);
		raise(SIGUSR1);
		USE(0);
	}
	int main(int argc, char **argv)
	{
		char own[65536];
		int pair[2] = { 0 };
		if (!setjmp(back)) interrupt(malloc(65536));
		qsort(pair, 2, sizeof(int), compare);
		if (!setjmp(back)) interrupt(own);
		qsort(pair, 2, sizeof(int), compare);
		if (!setjmp(back)) deep(0);
		qsort(pair, 2, sizeof(int), compare);
		if (!setjmp(back)) deep(30);
		qsort(pair, 2, sizeof(int), compare);
		if (!setjmp(back)) deep(300);
		large();
		if (!setjmp(back)) deep(300);
		USE(__builtin_alloca(4096 * argc));
		leaf();
	}
END

# levels PATTERN: those of the calls that match, as "NAME=LEVEL ...".
levels() {
	nested | awk -v wanted="^($1)\$" '$1 ~ wanted { print $1 "=" index($0, $1) / 2 - 0.5 }' | xargs
}

after_jumps='compare=1 compare=1 compare=1 compare=1 large=1 leaf=1'

check() {
	local resumed='coroutine|in_coroutine|resume|after' mode place

	instrument "$@" -pthread coroutine.c -o coroutine
	instrument "$@" jump.c -o jump
	instrument "$@" -U_FORTIFY_SOURCE switch.c -o switch
	for mode in 1 timed; do
		hotorder record --quiet --log=$mode ./switch
		equal "$(levels "$resumed")" \
			'resume=2 coroutine=3 in_coroutine=4 after=3 resume=2 in_coroutine=3 after=3 after=2'
		for place in heap main schedule; do
			hotorder record --quiet --log=$mode ./coroutine $place
			equal "$place $(levels "$resumed")" \
				"$place resume=2 coroutine=3 in_coroutine=4 after=3 resume=2 in_coroutine=3 after=3 after=2"
		done
		hotorder record --quiet --log=$mode ./coroutine thread
		equal "$(levels "$resumed")" \
			'resume=1 coroutine=2 in_coroutine=3 after=2 resume=1 in_coroutine=2 after=2 after=1'
		hotorder record --quiet --log=$mode ./jump
		equal "$(levels 'compare|large|leaf')" "$after_jumps"
	done
}

check gcc -U_FORTIFY_SOURCE
check gcc -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
check clang
gcc -O2 -fprofile -mfentry -c jump.c
gcc jump.o -o jump
hotorder record --quiet --log ./jump
equal "$(levels 'compare|large|leaf')" "$after_jumps"
need_32_bits
check gcc -m32
