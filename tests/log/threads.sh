# SPDX-License-Identifier: MIT
# Each thread and fork has a section of its own, with its own counts, and each keeps its end.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

cat >prog.c <<'END'
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#define APART __attribute__((noinline))
static long calls;
APART void work(void) { __asm__ volatile(""); }
APART void bye(void) { __asm__ volatile(""); }
APART void *worker(void *unused) { for (long i = calls; i; i--) work(); bye(); return 0; }
APART int spawn(void) { return fork(); }
APART void split(void) { if (!spawn()) { work(); exit(0); } wait(0); }
int main(int argc, char **argv)
{
	pthread_t threads[4];

	calls = strtol(argv[1], 0, 10);
	for (int round = 0; round < 3; round++) {
		for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, worker, 0);
		for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
	}
	work();
	split();
}
END
instrument gcc -fno-ipa-icf -pthread prog.c -o prog
hotorder record --log ./prog 3
hotorder log >log.txt
equal "$(grep -c '^# run 1, thread' log.txt) $(grep -c '^  work, .* = 3$' log.txt) $(grep -c '^#' log.txt)" '14 12 14'
equal "$(nested --thread 1 | tail -n +2 | xargs)" 'main work split spawn'
equal "$(hotorder log --thread 14 | tail -n +2)" '    work, id=3, call count = 1'
equal "$(nested --thread 14 --format tree | tail -n +2 | xargs)" 'main (entered earlier) split (entered earlier) work'
tid=$(sed -n 's/^# run 1, thread 5:.*tid \([0-9]*\))$/\1/p' log.txt)
hotorder log --thread "$tid" | grep -q '^# run 1, thread 5:'
exits 1 hotorder log --thread 99999999

# More busy threads than processors wait for the recorder, and lose nothing in a small stream.
HOTORDER_LOG_LIMIT=1M hotorder record --log=timed ./prog 500000
lacks hotorder.data/calls.log lost
equal "$(grep -c '^# [0-9]* calls cut here; .hotorder log -i .*hotorder.data. prints' hotorder.data/calls.log)" 12
equal "$(($(grep -c id= hotorder.data/calls.log) + $(sum_of cut hotorder.data/calls.log)))" 6000029
equal "$(grep -B1 '^  bye,' hotorder.data/calls.log | grep -c '= 500000$')" 12

HOTORDER_DIR=small HOTORDER_LOG=1 HOTORDER_LOG_LIMIT=64K preload ./prog 500000
hotorder log -i small >log.txt
equal "$(($(grep -c id= log.txt) + $(sum_of lost log.txt)))" 6000029
equal "$(grep -B1 '^  bye,' log.txt | grep -c '= 500000$')" 12
