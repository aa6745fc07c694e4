# SPDX-License-Identifier: MIT
# An interval counts once in a run, across threads, forks, call sites and copies of a function.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

echo 'static inline void shared(void) { __asm__ volatile(""); }' >shared.h
echo '#include "shared.h"
void other(void) { shared(); }' >other.c
cat >prog.c <<'END'
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include "shared.h"
#define UNTRACED __attribute__((no_instrument_function))
void other(void);
static long long start;
/* The runtime's clock, in microseconds. */
UNTRACED static long long now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
	return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}
UNTRACED __attribute__((constructor)) static void before_the_run(void) { start = now(); }
UNTRACED static void await_later_interval(long long length)
{
	for (long long last = now(); now() - last <= length;)
		usleep(1000);
}
__attribute__((noinline)) void *everywhere(void *unused) { __asm__ volatile(""); return unused; }
int main(int argc, char **argv)
{
	long long length = atoi(argv[1]) * 1000LL;
	pthread_t thread;
	if (!fork())
		_exit(everywhere(0) != 0);
	pthread_create(&thread, 0, everywhere, 0);
	everywhere(0);
	pthread_join(thread, 0);
	wait(0);
	shared();
	other();
	if (now() - start >= length)
		return 75;
	await_later_interval(length);
	shared();
	await_later_interval(length);
	other();
	return 0;
}
END
instrument gcc prog.c other.c -o prog -pthread

# The program says if its first calls took too long to be sure of one interval.
for interval in 50 200 800 3200 12800; do
	status=0
	hotorder record --interval $interval -- ./prog $interval || status=$?
	[ $status = 75 ] || break
done
equal "$status" 0
equal "$(query 'map("\(.symbol) \(.calls) \(.hits)") | sort | join(", ")')" \
	'everywhere 3 1, main 1 1, other 2 2, shared 4 3'

# main has one hit, but is needed in every interval in which it calls. It is first in the order.
equal "$(grep -cE '^set [0-9]+ 1 0( |-)' hotorder.data/profile)" 3
