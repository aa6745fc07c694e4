# SPDX-License-Identifier: MIT
# One profile fits a later build: renamed, moved and edited. A rewrite makes it stale.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

record_spread_program 40
echo 'static int step(int x) { return x + 1; } int main(void) { return step(-1); }' >other.c
instrument gcc other.c -o other
hotorder record --append -- ./other
cp hotorder.data/profile kept
rm -r hotorder.data prog other

mkdir -p v2/src v2/build
{ printf '/* New lines. */\n\nvoid added(void) {}\n'; sed 's/busy_40/renamed/g' prog.c; } >v2/src/prog.c
cd v2/build || exit
release gcc ../src/prog.c -o tool-2.0
exits 0 hotorder order -i ../../kept --binary tool-2.0 -o order
contains err 'fitted prog to'
contains err '41 of 42 functions'
contains err 'Predicted: .* page.* before, .* after'
contains err 'assumes'
lacks err stale
release gcc ../src/prog.c -o tool-2.0 -Wl,-T,order
hot_first tool-2.0 39
exits 0 hotorder verify -i ../../kept tool-2.0

sed -i -E 's/busy_([12])/warm_\1/g' ../src/prog.c
for debug in -g -g0; do
	release gcc $debug ../src/prog.c -o prog
	exits 0 hotorder order -i ../../kept --binary prog -o order
	contains err 'stale.*busy_'
	release gcc $debug ../src/prog.c -o prog -Wl,-T,order
	exits 1 hotorder verify -i ../../kept prog
	contains out 'Cause.*stale'
done

echo 'int main(void) { return 0; }' | gcc -xc - -o unrelated
exits 1 hotorder order -i ../../kept --binary unrelated
contains err 'the modules are other, prog'
