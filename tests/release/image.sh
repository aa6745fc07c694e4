# SPDX-License-Identifier: MIT
# The processes of a large program map one patched copy of its code and its stubs, and count alike.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

cat >large.c <<'END'
#include <stdio.h>
#include <stdlib.h>
static volatile int total;
__attribute__((noinline)) void step(int by) { total += by; }
void ballast(void) { __asm__ volatile(".fill 9 << 20, 1, 0x90"); }
int main(int argc, char **argv)
{
	for (int i = 0; i < 10; i++)
		step(i);
	return total != 45 || system(argv[1]);
}
END

# check COPIES OPTION...: the last of three processes maps so many of the recording's files as code.
check() {
	gcc -O2 large.c -o large "${@:2}"
	# shellcheck disable=SC2016 # for the shells that the program starts
	exits 0 hotorder record --no-rebuild --calls --module large -- sh -ec \
		'./large true; ./large true; ./large "grep -c r-xp.*hotorder-jumps /proc/\$PPID/maps"'
	equal "$(cat out)" "$1"
	equal "$(field step calls) $(field main calls)" '30 3'
}

check 2 -pie
check 2 -fno-pie -no-pie
need_m32
check 1 -m32 -pie
