# SPDX-License-Identifier: MIT
# Each call has its true depth after longjmp, in signal handlers and in callbacks.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

need clang
seed=0
check() {
	instrument "$@" -D_GNU_SOURCE -U_FORTIFY_SOURCE "$TOP_SRCDIR/tests/log/programs/jumps.c" -o jumps
	for mode in 1 timed; do
		hotorder record --log=$mode ./jumps $((seed++ % 10)) >expected
		nested | diff -U8 expected - >differences || fail "$* $mode: $(head -40 differences)"
	done
}

for compiler in gcc clang; do
	check $compiler -O0
	check $compiler -O2
done
need_32_bits
check gcc -O2 -m32
