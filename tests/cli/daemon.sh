# SPDX-License-Identifier: MIT
# A daemon that outlives record goes on counting calls and hits, and finishes for itself.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

cat >prog.c <<'END'
#include <unistd.h>
__attribute__((noinline)) void tick(void) { __asm__ volatile(""); }
int main(void)
{
	tick();
	if (daemon(1, 0))
		return 1;
	for (int i = 0; i < 3000 && access("go", F_OK); i++)
		usleep(10000);
	for (int i = 0; i < 4; i++) {
		usleep(120000);
		tick();
	}
	return 0;
}
END
instrument gcc prog.c -o prog
hotorder record --interval 50 -- ./prog
equal "$(counts)" 'main=1 tick=1'
equal "$(counts)" 'main=1 tick=1'
touch go
wait_until grep -q 'tick : call count = 5' hotorder.data/calls.log
equal "$(counts) $(field tick hits)" 'main=1 tick=5 5'
