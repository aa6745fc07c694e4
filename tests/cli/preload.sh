# SPDX-License-Identifier: MIT
# A plain preload leaves every result, and each later run or command counts nothing twice.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
exits 0 preload ./prog
equal "$(cat out err)" 'done'
equal "$(cat hotorder.data/calls.log)" $'work : call count = 3\nmain : call count = 1'
equal "$(counts -i hotorder.data/profile)" 'main=1 work=3'
contains hotorder.data/prog.ld '"\.text\.work"'

equal "$(counts)" 'main=1 work=3'
cp hotorder.data/profile first
equal "$(counts)" 'main=1 work=3'
cmp first hotorder.data/profile
preload ./prog 4
equal "$(counts -i hotorder.data/profile)" 'main=2 work=7'
preload ./prog 5
equal "$(counts)" 'main=3 work=12'
equal "$(field work hits)" 3
equal "$(find hotorder.data/raw -type f ! -name '*.names')" ''

rm hotorder.data/prog.ld
touch -d '1 hour ago' hotorder.data/.hotorder-left
hotorder finish
equal "$(find hotorder.data -maxdepth 1 -type f -printf '%f\n' | sort | xargs)" 'calls.log profile prog.ld'

# AddressSanitizer wants to be the first library, and must still find errors.
rm -r hotorder.data
simple_program -fsanitize=address
exits 0 preload ./prog
equal "$(cat out err) $(field work calls -i hotorder.data/profile)" 'done 3'
echo 'void *malloc(unsigned long); int main(void) { return ((volatile char *)malloc(1))[1]; }' >bad.c
gcc -w -fsanitize=address bad.c -o bad
exits 1 hotorder record -- sh -c ./bad
contains err heap-buffer-overflow

# valgrind turns the child that runs the tool into a fork, whose buffers it flushes.
if have valgrind; then
	simple_program
	rm -r hotorder.data
	mkdir lib
	ln -s "$TOP_BUILDDIR/tools" .
	strip --strip-debug "$RUNTIME" -o lib/libhotorder.so.0 # it may not know our compiler's DWARF
	LD_PRELOAD=$PWD/lib/libhotorder.so.0 exits 0 valgrind -q ./prog
	equal "$(cat out) $(counts -i hotorder.data/profile)" 'done main=1 work=3'
fi
