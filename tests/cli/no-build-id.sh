# SPDX-License-Identifier: MIT
# --symbols takes a debug file with no build ID, and never takes a wrong one in silence.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need objcopy strip
cat >prog.c <<-'END'
	volatile int sum;
	#define SHORT __attribute__((noinline)) void brief(void) { sum++; }
	#define LONG __attribute__((noinline)) void lengthy(void) { sum += sum * sum / (sum + 3); }
	ORDER
	int main(void) { brief(); lengthy(); }
END
# make_debug_file NAME OPTION...
make_debug_file() {
	instrument gcc prog.c -o prog -fno-toplevel-reorder -Wl,--build-id=none "${@:2}"
	objcopy --only-keep-debug prog "$1"
	strip prog
}
mkdir all
make_debug_file all/swapped -DORDER='LONG SHORT'
make_debug_file all/larger -DORDER='SHORT LONG void more(void) {}'
make_debug_file renamed -DORDER='SHORT LONG' -Dbrief=wrong
make_debug_file all/right -DORDER='SHORT LONG'
expected='brief=1 lengthy=1 main=1'

# reports STATUS OPTION...
reports() {
	rm -rf hotorder.data
	HOTORDER_FINISH=0 preload ./prog
	exits "$1" counts "${@:2}"
}

for symbols in all/right all; do
	reports 0 --symbols $symbols
	equal "$(cat out)" "$expected"
	contains err 'warning: .*prog has no build ID, so all/right is taken'
done
for symbols in all/swapped all/larger; do
	reports 1 --symbols $symbols
	contains err 'prog is stripped, and no file of --symbols is of its build'
done
reports 1 --symbols all --symbols renamed
contains err 'both .* may be its debug file'

if [ "$(uname -m)" = x86_64 ]; then
	exits 0 hotorder record --no-rebuild --calls --symbols all/right -- ./prog
	equal "$(field lengthy calls)" 1
	exits 0 hotorder record --no-rebuild --symbols all/swapped -- ./prog
	contains err 'no file of --symbols is of its build'
fi

# A debug link's checksum leaves no doubt, wherever the file is now.
objcopy --add-gnu-debuglink=all/right prog
reports 0 --symbols all --symbols renamed
equal "$(cat out err)" "$expected"
reports 1 --symbols renamed
