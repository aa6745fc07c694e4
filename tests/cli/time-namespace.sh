# SPDX-License-Identifier: MIT
# A process that starts in a time namespace, is forked into one or moves between them keeps its
# hits, its times and the hook's fast path.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"
unshare -r --time --fork true || skip "this user cannot make a time namespace"

cat >prog.c <<'END'
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
__attribute__((noinline)) void beat(void) { __asm__ volatile(""); }
__attribute__((noinline)) void beats(int count) { while (count--) beat(), usleep(45000); }
static volatile int steps;
__attribute__((no_instrument_function)) static void on_step(int number) { steps++; }
/* The instructions of a call that is not the first from its place. */
static int cost(void)
{
	int least = 1 << 30;
#ifdef __x86_64__
	signal(SIGTRAP, on_step);
	for (volatile int i = 0; i < 9; i++) {
		steps = 0;
		__asm__ volatile("pushf; orl $256, (%%rsp); popf" ::: "memory");
		if (i != 1)
			beat();
		__asm__ volatile("pushf; andl $~256, (%%rsp); popf" ::: "memory");
		least = i > 1 && steps < least ? steps : least;
	}
#endif
	return least;
}
int main(int argc, char **argv)
{
	int home = open("/proc/self/ns/time", O_RDONLY), status, away;
	if (argc < 3)
		return printf("%d\n", cost()) < 0;
	beats(2);
	if (unshare(CLONE_NEWTIME) ||
	    dprintf(open("/proc/self/timens_offsets", O_WRONLY), "monotonic %s\n", argv[2]) < 0)
		return 2;
	away = open("/proc/self/ns/time_for_children", O_RDONLY);
	if (!strcmp(argv[1], "fork")) {
		if (!fork())
			return beats(3), 0;
		if (wait(&status) < 0 || status)
			return 3;
	} else {
		if (strcmp(argv[1], "setns") ? syscall(SYS_setns, away, 0) : setns(away, CLONE_NEWTIME))
			return 4;
		beats(3);
		/* Only the real root may go back. */
		(void)!(strcmp(argv[1], "setns") ? syscall(SYS_setns, home, 0) : setns(home, 0));
	}
	beats(2);
	return 0;
}
END
instrument gcc prog.c -o prog

as_root=(unshare -r)
! unshare --time true 2>/dev/null || as_root=(env)
inside=("${as_root[@]}" unshare --time --fork --monotonic)

for way in fork setns syscall; do
	for offset in '-3 250000000' '100000 999999999'; do
		hotorder record -q --interval 20 -- "${as_root[@]}" ./prog $way "$offset"
		equal "$way $offset: $(field beat hits)" "$way $offset: 7"
	done
done
for interval in 1 20; do
	hotorder record -q --interval $interval -- "${inside[@]}" 5000 ./prog fork '-3 0'
	equal "$(field beat hits)" 7
done

# The run takes a third of a second, by any clock.
hotorder record -q --log=timed -- "${as_root[@]}" ./prog setns '100000 0'
hotorder export --format chrome | jq -e '[.traceEvents[].ts // 0] | max | . > 2e5 and . < 6e7'

cost=$(hotorder record -q --interval 100000 -- ./prog)
for offset in 0 -3 100000; do
	equal "$(hotorder record -q --interval 100000 -- "${inside[@]}" $offset ./prog)" "$cost"
done
