# SPDX-License-Identifier: MIT
# A C program that is relinked with the script has its functions in the recorded order.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need clang
cat >prog.c <<'END'
#include <stdlib.h>
#define KEEP __attribute__((noinline, used))
volatile int sink;
KEEP void never_a(void) { sink = 1; }
KEEP void rare(void) { sink = 2; }
KEEP void never_b(void) { sink = 3; }
KEEP void often(void) { sink = 4; }
KEEP __attribute__((hot)) void marked_hot(void) { sink = 5; }
KEEP __attribute__((cold)) void complain(void) { sink = 6; }
/* gcc makes this cloned.constprop.0, and moves the unlikely branch of split to split.cold. */
static __attribute__((noinline)) void cloned(int unused, int factor) { sink *= factor; }
KEEP void split(void) { if (sink == 77) { complain(); sink++; complain(); abort(); } }
KEEP __attribute__((destructor)) void leave(void) { sink = 7; }
int main(void)
{
	for (int i = 0; i < 50; i++) often();
	for (int i = 0; i < 40; i++) cloned(i, 3);
	for (int i = 0; i < 30; i++) marked_hot();
	for (int i = 0; i < 20; i++) split();
	for (int i = 0; i < 10; i++) rare();
	return 0;
}
END
names='often|cloned.*|marked_hot|split|rare|main|leave|never_a'
for compiler in gcc clang; do
	for flags in -pie '-no-pie -fno-pie' -static -Wl,--gc-sections -flto; do
		[ "$compiler$flags" != clang-flto ] || continue
		instrument "$compiler" prog.c -o prog
		hotorder record --strategy calls -- ./prog
		# shellcheck disable=SC2086 # several flags
		"$compiler" -O2 -ffunction-sections $flags prog.c -o release -Wl,-T,hotorder.data/prog.ld
		./release
		order=$(in_address_order release "$names" | sed 's/cloned[^ ]*/cloned/; s/ never_a//')
		equal "$order" 'often cloned marked_hot split rare main leave'
		equal "$(readelf -SW release | grep -c ' \.text ')" 1
	done
done

gcc -O2 -ffunction-sections prog.c -o release -Wl,-T,hotorder.data/prog.ld
equal "$(in_address_order release 'cloned.*|leave|split.cold')" 'cloned.constprop.0 leave split.cold'
head -n 5 hotorder.data/prog.ld >start
contains start '-ffunction-sections'
contains start '-Wl,-T,'
