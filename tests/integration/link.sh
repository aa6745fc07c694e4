# SPDX-License-Identifier: MIT
# hotorder-link keeps the meaning of any command, and leaves nothing wrong behind.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

export TMPDIR=$scratch/tmp
mkdir "$TMPDIR"
instrument gcc calc.c steps.c -o calc
hotorder record -- ./calc 3 square halve negate decimal
exits 0 hotorder-link gcc -O2 -g -ffunction-sections -c calc.c steps.c
[ ! -s err ]
exits 0 hotorder-link gcc --version
equal "$(cat out err)" "$(gcc --version)"
echo 'int main(void) { return 0; }' | hotorder-link gcc -x c - -o piped
./piped

echo 'SECTIONS { .mine : { LONG(1) } } INSERT AFTER .rodata;' >own.ld
echo "calc.o steps.o -o 'a, b'" >arguments
for form in @arguments '@arguments -Wl,-T,own.ld' '@arguments -Xlinker -T -Xlinker own.ld' \
	'@arguments -Wl,-Map,map -Wl,--gc-sections'; do
	# shellcheck disable=SC2086 # several words
	hotorder-link hotorder-link -- gcc $form
	hotorder verify --threshold 0 'a, b'
done
[ -s map ]
hotorder-link gcc -O2 calc.c steps.c
hotorder verify --threshold 0 a.out

# A link that strips has the code of one that does not.
hotorder-link gcc calc.o steps.o -ocalc
objcopy -O binary -j .text calc expected
for strip in -s -Wl,-s -Wl,--as-needed,--strip-all '-Xlinker -s'; do
	# shellcheck disable=SC2086 # several words
	hotorder-link -q gcc $strip calc.o steps.o -o calc
	equal "$(nm calc 2>/dev/null)" ''
	objcopy -O binary -j .text calc actual
	cmp expected actual
done

exits 0 hotorder-link --only 'lib*' gcc calc.o steps.o -o calc
[ ! -s err ]
exits 1 hotorder verify calc
printf 'int other(void) { return 0; }' >other.c
exits 0 hotorder-link gcc -shared other.c -o other.so
contains err 'other.so is not ordered: hotorder.data is of other programs'
[ -e other.so ]

exits 1 hotorder-link gcc calc.o -o calc
equal "$(grep -c 'undefined reference to .steps_apply' err)" 1
echo '<<<<<<< HEAD' >broken
exits 1 hotorder-link -i broken gcc calc.o steps.o -o calc
contains err broken
[ ! -e calc ]
exits 1 hotorder-link gcc calc.c steps.c -o steps.c
[ -s steps.c ]
exits 2 hotorder-link -i
exits 2 hotorder-link --fast gcc
exits 127 hotorder-link no-such-compiler calc.o
equal "$(ls "$TMPDIR")" ''
