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
