# SPDX-License-Identifier: MIT
# While an exiting program waits for its results, no timer, signal or thread can change its end.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

cat >prog.c <<'END'
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>
__attribute__((noinline)) void step(void) { usleep(1000); }
void *watchdog(void *unused)
{
	for (int i = 0; i < 500; i++)
		step();
	_exit(3);
}
int main(void)
{
	sigset_t user;
	pthread_t thread;
	timer_t timer;
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };
	sigemptyset(&user);
	sigaddset(&user, SIGUSR1);
	pthread_sigmask(SIG_BLOCK, &user, 0);
	pthread_create(&thread, 0, watchdog, 0);
	pthread_sigmask(SIG_UNBLOCK, &user, 0);
	timer_create(CLOCK_MONOTONIC, &event, &timer);
	timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_nsec = 500000000 }, 0);
	ualarm(500000, 0);
	return 0;
}
END
instrument gcc prog.c -o prog -pthread
mkdir -p hotorder.data/raw
flock hotorder.data/raw sh -c 'touch locked; sleep 1.5' &
wait_until test -e locked
exits 0 preload ./prog
contains hotorder.data/calls.log '^main : '
