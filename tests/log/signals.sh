# SPDX-License-Identifier: MIT
# A handler that interrupts a hook, and fills many chunks, loses nothing and nests where it came.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

cat >storm.c <<'END'
#include <signal.h>
#include <sys/time.h>
#define APART __attribute__((noinline))
static volatile int signals;
APART void leaf(void) { __asm__ volatile(""); }
APART void step(void) { leaf(); }
APART void noise(void) { __asm__ volatile(""); }
APART void handler(int signal)
{
	for (int i = ++signals % 50 ? 1 : 9000; i; i--)
		noise();
}
int main(void)
{
	signal(SIGALRM, handler);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 30 }, { 0, 30 } }, 0);
	for (int i = 0; signals < 500 && i < 500000; i++)
		step();
	setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, 0);
}
END
instrument gcc -fno-ipa-icf storm.c -o storm
for mode in 1 timed; do
	hotorder record --log=$mode ./storm
	hotorder export --format folded >stacks
	equal "$(matching -Ev '^main(;step(;leaf)?)?(;handler(;noise)?)? ' stacks)" ''
	contains stacks '^main;step.*;handler;noise '
	hotorder log | awk -F'[ ,]+' '{ sub(/^ */, "") } ++calls[$1] != $NF { exit 1 }
		END { for (name in calls) print name "=" calls[name] }' | sort | xargs >logged
	equal "$(cat logged)" "$(counts)"
done
