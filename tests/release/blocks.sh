# SPDX-License-Identifier: MIT
# Blocks that did not run move out of their functions, and a stale list is noticed.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

need clang-19 clang++-19 ld.lld objcopy
cat >prog.cc <<-'END'
	#include <cstdio>
	#include <cstdlib>
	#define KEPT extern "C" __attribute__((noinline))
	KEPT void unused() { puts("unused"); }
	KEPT void risky(int x) { if (x == 1) throw x; }
	KEPT void guarded(int x)
	{
		try { risky(x); } catch (int) { puts("caught"); }
		try { risky(x + 1); } catch (int) { puts("caught later"); }
	}
	KEPT int choose(int x)
	{
	#ifdef CHANGED
		if (x == 9) return puts("nine");
	#endif
		if (x == 1) return puts("one");
		if (x == 2) { putchar('2'); return printf("%d\n", x); }
		unused();
		abort();
	}
	int main(int argc, char **) { guarded(argc); return choose(argc) < 0; }
END
compile() {
	clang++-19 -O2 -ffunction-sections -fbasic-block-address-map prog.cc -fuse-ld=lld -o "$@"
}

blocks_of() {
	grep -A1 "^f $1\$" "$2" | tail -1 | wc -w
}

cold_bytes() {
	echo $((16#$(nm -S "$1" | awk '$4 == "choose.cold" { print $2 }')))
}

compile prog
./prog >expected
exits 0 hotorder record --blocks -- ./prog
cmp out expected
contains err 'has [0-9]+ blocks of'
hotorder order --format clang-blocks --binary prog -o list
hotorder order --format clang-blocks | cmp - list
hotorder order --format lld --binary prog -o order
lacks list unused
compile split -fbasic-block-sections=list=list -Wl,--symbol-ordering-file,order,--fatal-warnings
./split | cmp - expected
./prog x >expected-x
./split x | cmp - expected-x
equal "$(in_address_order split 'main|choose|choose.cold|.*[.]eh')" 'main choose choose.cold'
hotorder verify split >out
contains out 'Blocks: +those of 4 functions still fit'

# The split build can be recorded in turn, and more runs keep more blocks, in any order of merging.
hotorder record --blocks -o again -- ./split x
hotorder merge -o both hotorder.data again
hotorder merge -o - again hotorder.data | cmp - both
hotorder order -i both --module '*' --format clang-blocks -o longer
fewer=$(blocks_of choose list)
(($(blocks_of choose longer) > fewer))
compile wider -fbasic-block-sections=list=longer
(($(cold_bytes wider) < $(cold_bytes split)))

compile prog -DCHANGED
exits 0 hotorder order --format clang-blocks --binary prog -o partial
contains err 'no longer fit 1 function.*leaves out choose'
lacks partial choose
compile stale -DCHANGED -fbasic-block-sections=list=list -Wl,--symbol-ordering-file,order
exits 1 hotorder verify stale
contains out 'no longer fit'
hotorder record --blocks --append -- ./prog
exits 0 hotorder order --format clang-blocks --binary prog
lacks err warning
exits 0 hotorder order --format clang-blocks --binary split
lacks err warning

# Other links and other forms of the map give the same list.
for flags in -fuse-ld=bfd '-static -Wl,--gc-sections' '-mllvm -pgo-analysis-map=func-entry-count,bb-freq,br-prob'; do
	# shellcheck disable=SC2086 # several words
	compile other $flags
	hotorder record --blocks -o other.data -- ./other
	hotorder order -i other.data --format clang-blocks | cmp - list
done

# Splitting alone never makes a function look changed, whichever of its blocks ran.
cat >tails.c <<-'END'
	#define KEPT __attribute__((noinline))
	volatile int flags[4];
	KEPT void rare(void) { flags[3]++; }
	KEPT void nested(void) { if (flags[0]) { flags[2]++; if (!flags[1]) rare(); } }
	KEPT void first(void) { if (flags[1]) return rare(); flags[2]++; flags[2]++; rare(); }
	int main(int argc, char **argv) { flags[0] = argc & 1; flags[1] = argc & 2; nested(); first(); }
END
for arguments in '' a 'a b' 'a b c'; do
	tails=(clang-19 -O2 -ffunction-sections -fbasic-block-address-map -fuse-ld=lld tails.c -o tails)
	"${tails[@]}"
	# shellcheck disable=SC2086 # several words
	hotorder record --blocks -o tails.data -- ./tails $arguments
	hotorder order -i tails.data --format clang-blocks -o tails.list
	"${tails[@]}" -fbasic-block-sections=list=tails.list
	exits 0 hotorder order -i tails.data --format clang-blocks --binary tails
	cmp out tails.list
done

# with_map FILE PATTERN: the program still runs, and the message is clear.
with_map() {
	objcopy --update-section ".llvm_bb_addr_map=$1" prog bad
	exits 0 hotorder record --blocks -o bad.data -- ./bad
	cmp out expected
	contains err "skipped bad: .*$2"
}
objcopy --dump-section .llvm_bb_addr_map=map prog
cat <(printf '\11') <(tail -c +2 map) >newer
with_map newer 'version 9.*clang 19'
exits 1 hotorder order --format clang-blocks --binary bad
contains err 'version 9'
head -c -1 map >short
with_map short 'damaged'
clang++-19 -O2 prog.cc -o prog
exits 0 hotorder record --blocks -o bad.data -- ./prog
contains err 'no block map.*-fbasic-block-address-map'
exits 1 hotorder order --format clang-blocks --binary prog
contains err 'no block map'
