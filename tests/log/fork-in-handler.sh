# SPDX-License-Identifier: MIT
# The child of a handler that forks may return into the middle of a hook, and lives.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

cat >forker.c <<'END'
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#define UNTRACED __attribute__((no_instrument_function))
static volatile int is_child, forks, deaths;
__attribute__((noinline)) void leaf(void) { __asm__ volatile(""); }
UNTRACED static void alarm_soon(void) { setitimer(ITIMER_REAL, &(struct itimerval){ { 0 }, { 0, 1 + forks % 50 } }, 0); }
UNTRACED static void handler(int signal)
{
	int status;

	if ((is_child = !fork()))
		return;
	wait(&status);
	deaths += !!status;
	if (++forks < 4000)
		alarm_soon();
}
int main(void)
{
	signal(SIGALRM, handler);
	alarm_soon();
	while (!is_child && forks < 4000)
		leaf();
	leaf();
	if (is_child)
		_exit(0);
	printf("%d of %d died\n", deaths, forks);
}
END
instrument gcc forker.c -o forker
for option in --interval=1 --log --log=timed; do
	exits 0 hotorder record $option ./forker
	equal "$(cat out)" '0 of 4000 died'
done
