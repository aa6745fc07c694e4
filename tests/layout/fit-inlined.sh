# SPDX-License-Identifier: MIT
# What the release has inlined counts for the function that holds it, and is no failure.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

write_functions 20 >prog.c
cat >>prog.c <<'END'
static inline void inner(void) { sink += 3; }
static void outer(void) { for (int i = 0; i < 1000; i++) inner(); }
__attribute__((noinline)) void holder(void) { outer(); }
int main(void) { run_hot(); holder(); }
END
instrument gcc prog.c -o prog
hotorder record -- ./prog
for debug in -g -g0; do
	release gcc $debug prog.c -o plain
	exits 0 hotorder order --binary plain --strategy calls --format msvc
	equal "$(head -n 1 out)" 'holder ; 1 1000'
	lacks out 'inner|outer'
	contains err '25 of 25 functions'
	hotorder order --binary plain -o order
	release gcc $debug prog.c -o ordered -Wl,-T,order
	exits 0 hotorder verify --threshold 0 ordered
done

# Its holder has a new name, but DWARF shows where the code went.
sed -i 's/holder/keeper/g' prog.c
release gcc prog.c -o plain
listed --binary plain >names
contains names keeper
