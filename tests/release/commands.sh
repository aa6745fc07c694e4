# SPDX-License-Identifier: MIT
# Every command takes a profile with no calls, alone and merged with one that has them.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

need ld.gold ld.lld
cat >prog.c <<-'END'
	#define F(name) __attribute__((noinline)) void name(void) { __asm__ volatile(""); }
	F(unused) F(second) F(first)
	__attribute__((noinline)) static int cloned(int x, int unused) { return x * x; }
	int main(int argc, char **argv) { first(); second(); return cloned(argc, 5) - 1; }
END
gcc -O2 -g -fno-ipa-icf -ffunction-sections -c prog.c
gcc prog.o -o prog
clone=$(in_address_order prog 'cloned[.].*')
exits 0 hotorder record "${release[@]}" --strategy startup -- ./prog
contains err 'has [0-9]+ functions, in 1 module'
contains hotorder.data/prog.ld 'by startup'
lacks hotorder.data/prog.ld '"[^"]*[*][^"]*"\)'
gcc prog.o -o ordered -Wl,-T,hotorder.data/prog.ld
equal "$(in_address_order ordered 'main|first|second|cloned.*|unused')" "main first second $clone unused"
hotorder info >out
contains out 'Calls: +not counted'
hotorder report --format csv >out
contains out '^first,first,prog,prog.c,2,,1,'
hotorder report >out
contains out '^ +- +1 .* first'

exits 0 hotorder order --format lld -o order
equal "$(cat err)" ''
gcc prog.o -o ordered -fuse-ld=lld -Wl,--symbol-ordering-file,order,--fatal-warnings
hotorder verify ordered

cp hotorder.data/profile traps
instrument gcc prog.c -o prog
hotorder record -o counted -- ./prog
hotorder merge -o both traps counted
hotorder merge -o - counted traps | cmp - both
equal "$(field first calls -i both) $(field first hits -i both) $(field "$clone" calls -i both)" '1 2 null'
hotorder record --append -- ./prog
gcc prog.o -o prog
hotorder record --append "${release[@]}" -- ./prog
equal "$(field first calls) $(field first hits)" '1 3'

for input in traps both; do
	hotorder info -i $input >out
	for strategy in working-set startup callgraph hits calls; do
		exits 0 hotorder order -i $input --binary prog --strategy $strategy -o order.ld
		contains err 'Matched: .*100.0%'
		gcc prog.o -o ordered -Wl,-T,order.ld
		hotorder verify -i $input ordered
	done
	for format in ld ld-ordering gold lld lld-callgraph msvc; do
		hotorder order -i $input --format $format >out
		contains out second
		lacks out 'unused|18446744073709551'
	done
done
