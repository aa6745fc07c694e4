# SPDX-License-Identifier: MIT
# Over more intervals than are sampled, hits stay exact and the files stay small.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

cat >prog.c <<'END'
#include <unistd.h>
#define FUNCTION(n) __attribute__((noinline)) void f##n(void) { __asm__ volatile(""); }
FUNCTION(0) FUNCTION(1) FUNCTION(2) FUNCTION(3) FUNCTION(4) FUNCTION(5) FUNCTION(6) FUNCTION(7)
FUNCTION(8) FUNCTION(9) FUNCTION(always)
int main(void)
{
	void (*all[])(void) = { f0, f1, f2, f3, f4, f5, f6, f7, f8, f9 };
	for (int round = 0; round < 1024; round++) {
		falways();
		for (int bit = 0; bit < 10; bit++)
			if (round >> bit & 1)
				all[bit]();
		usleep(1100);
	}
	return 0;
}
END
instrument gcc prog.c -o prog
HOTORDER_INTERVAL=1 preload ./prog
[ "$(du -sk hotorder.data | cut -f1)" -lt 400 ]
equal "$(field falways hits) $(field f0 hits) $(field f9 hits)" '1024 512 512'
equal "$(grep -c '^set ' hotorder.data/profile)" 128
