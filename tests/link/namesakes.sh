# SPDX-License-Identifier: MIT
# Of the static functions with one name, every linker moves only those that ran.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

for i in 1 2 3 4 5 6; do
	echo "static __attribute__((noinline)) void helper(void) { __asm__ volatile(\".fill 300$i, 1, 0x90\"); }
	void api_$i(void) { helper(); __asm__ volatile(\"\"); }" >part$i.c
done
echo 'void run_hot(void), api_2(void), api_5(void); int main(void) { api_5(); run_hot(); api_2(); }' >main.c
release gcc -c main.c part?.c

for linker in "${linkers[@]}"; do
	orders gcc -fuse-ld="$linker" main.o fill.o part?.o
	equal "$(in_address_order prog 'helper|cold_1')" 'helper helper cold_1 helper helper helper helper'
done

# A library that was never recorded is not taken for the program, whose start-up code it shares.
echo 'int other(void) { return 0; }' >other.c
exits 0 hotorder link gcc -shared other.c -o libpart.so
contains err 'libpart.so is not ordered: hotorder.data is of other programs'

# Where several of them ran, each in runs of its own, a run is charged only for those that it needs.
for i in 1 2 3 4 5 6; do
	for j in {0..11}; do
		echo "static __attribute__((noipa)) void step_$j(void) { __asm__ volatile(\".fill 400, 1, 0x90\"); }
		void entry_${i}_$j(void) { step_$j(); __asm__ volatile(\".fill 400, 1, 0x90\"); }"
	done >many$i.c
done
entries=$(printf '%s,' entry_{1..6}_{0..11})
echo "#include <stdlib.h>
	typedef void entry(void);
	entry ${entries%,}, *const entries[] = { $entries };
	int main(int argc, char **argv) { while (*++argv) entries[atoi(*argv)](); }" >chooser.c
release gcc -c chooser.c many?.c
for i in {0..19}; do echo "./prog $((i * 3)) $((i * 7 % 23 * 3))"; done >commands

# predicts_well VERIFY-STATUS: within a page of what the commands need.
predicts_well() {
	hotorder measure --commands commands --format json -o measured
	exits "$1" hotorder verify --format json prog
	equal "$(jq -s '.[0].predicted.trained.pages - .[1].mean.pages | fabs < 1' out measured)" true
}

for linker in "${linkers[@]}"; do
	gcc -fuse-ld="$linker" chooser.o many?.o -o prog
	hotorder record --quiet --no-rebuild -- sh commands
	predicts_well 1
	hotorder link --strict --quiet gcc -fuse-ld="$linker" chooser.o many?.o -o prog
	predicts_well 0
done

# Where each run keeps to one file, moving them by name is far worse than the plain link.
for i in {0..5}; do echo "./prog $(seq -s ' ' $((i * 12)) $((i * 12 + 11)))"; done >commands
pages() {
	hotorder measure --commands commands --format json | jq '.mean.pages | round'
}
for linker in "${linkers[@]}"; do
	gcc -fuse-ld="$linker" chooser.o many?.o -o prog
	hotorder record --quiet --no-rebuild -- sh commands
	plain=$(pages)
	hotorder link --strict --quiet gcc -fuse-ld="$linker" chooser.o many?.o -o prog
	[ "$(pages)" -le $((plain + 1)) ] || fail "$linker: $(pages) pages, from $plain"
	exits 0 hotorder verify prog
done
exits 0 hotorder order --binary prog --format lld -o order
contains err 'warning: this file moves 60 functions with others of the same name'
gcc -fuse-ld=lld chooser.o many?.o -o prog -Wl,--symbol-ordering-file,order
exits 1 hotorder verify prog
contains out 'static functions of one name were moved together'

# is_as_good ARGUMENT...: as the plain link of the objects, with no warning.
is_as_good() {
	gcc "$@" -o prog
	hotorder record --quiet --no-rebuild -- sh commands
	exits 0 hotorder link --strict gcc "$@" -o prog
	lacks err warning
	[ "$(pages)" -le $((plain + 1)) ] || fail "$*: $(pages) pages, from $plain"
	exits 0 hotorder verify prog
}

echo 'static __attribute__((noipa)) void shared(void) { __asm__ volatile(".fill 9000, 1, 0x90"); }' >shared.h
for i in 1 2 3 4 5 6; do
	mkdir $i
	cp many$i.c $i/same.c
	gcc -O2 -ffunction-sections -c $i/same.c -o $i/same.o
	sed '1s/^/#include "shared.h"\n/; s/{ step_0()/{ shared(); step_0()/' many$i.c >header$i.c
done
for linker in "${linkers[@]}"; do
	is_as_good -fuse-ld="$linker" -O2 -ffunction-sections chooser.c many?.c
	is_as_good -fuse-ld="$linker" chooser.o ./?/same.o
done

# With DWARF, the copies of a header's function are recorded as one. A run needs only its own.
gcc -O2 -g -ffunction-sections -c header?.c
plain=$((plain + 2))
is_as_good chooser.o header?.o
predicts_well 0

# Members of one name cannot be told apart, and link gives that as the cause.
ar qcs same.a ./?/same.o
gcc -fuse-ld=gold chooser.o same.a -o prog
hotorder record --quiet --no-rebuild -- sh commands
exits 0 hotorder link gcc -fuse-ld=gold chooser.o same.a -o prog
contains err 'functions of one name cannot be told apart'
