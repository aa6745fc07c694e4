# SPDX-License-Identifier: MIT
# An interval counts once in a run, across threads, forks, call sites and copies of a function.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

echo 'static inline void shared(void) { __asm__ volatile(""); }' >shared.h
echo '#include "shared.h"
void other(void) { shared(); }' >other.c
cat >prog.c <<'END'
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
#include "shared.h"
void other(void);
__attribute__((noinline)) void *everywhere(void *unused) { __asm__ volatile(""); return unused; }
int main(void)
{
	pthread_t thread;
	if (!fork())
		_exit(everywhere(0) != 0);
	pthread_create(&thread, 0, everywhere, 0);
	everywhere(0);
	pthread_join(thread, 0);
	wait(0);
	shared();
	other();
	usleep(600000);
	shared();
	usleep(600000);
	other();
	return 0;
}
END
instrument gcc prog.c other.c -o prog -pthread
hotorder record --interval 500 -- ./prog
equal "$(query 'map("\(.symbol) \(.calls) \(.hits)") | sort | join(", ")')" \
	'everywhere 3 1, main 1 1, other 2 2, shared 4 3'

# main has one hit, but is needed in every interval in which it calls. It is first in the order.
equal "$(grep -cE '^set [0-9]+ 1 0( |-)' hotorder.data/profile)" 3
