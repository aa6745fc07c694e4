# SPDX-License-Identifier: MIT
# hotorder-train replaces a profile only with a good one, and by default records what it can.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

export TMPDIR=$PWD/tmp
mkdir "$TMPDIR" sub
cd sub || exit
hotorder-train --mode instrument --traps -o 'my profile' --copy .. \
	--build "gcc $(hotorder-train --mode instrument --cflags gcc) ../calc.c ../steps.c -o calc" \
	./calc 3 square square
equal "$(field square calls -i 'my profile') $(ls)" '2 my profile'

cp 'my profile' kept
exits 3 hotorder-train -o 'my profile' --build 'exit 3' true
contains err 'the build failed'
exits 4 hotorder-train -o 'my profile' sh -c 'exit 4'
contains err 'the training command failed'
exits 1 hotorder-train -o 'my profile' true
contains err 'no function was recorded'
cmp 'my profile' kept

exits 1 hotorder-train -o absent/profile true
exits 1 hotorder-train -o profile --copy ../debian true
contains err 'does not hold the current directory'
exits 2 hotorder-train -o profile --mode quick true
exits 2 hotorder-train true
equal "$(ls "$TMPDIR")" ''

[ "$(uname -m)" = x86_64 ] || skip 'recording a release needs x86-64'
need clang
default_mode() {
	hotorder-train --default-mode -- "$@"
}
equal "$(default_mode gcc) $(default_mode gcc -m32)" 'no-rebuild no-rebuild'
equal "$(default_mode clang --target=aarch64-linux-gnu)" instrument
equal "$(default_mode clang --target=x86_64-w64-mingw32)" instrument
equal "$(HOSTTYPE=aarch64 default_mode gcc) $(default_mode absent 2>&1)" 'instrument instrument'
equal "$(hotorder-train --cflags gcc)" -ffunction-sections

gcc -g ../calc.c ../steps.c -o calc
exits 0 hotorder-train -o profile --calls --skip 'hal*' ./calc 3 square square halve
contains err 'wrote .*profile, for calc$'
equal "$(field square calls -i profile) $(field halve calls -i profile)" '2 '

# Addresses would be of no use to the next build.
cp profile kept
objcopy --only-keep-debug calc calc.debug
strip calc
exits 1 hotorder-train -o profile ./calc 3 square
contains err 'skipped calc: stripped'
cmp profile kept
hotorder-train -o profile --symbols calc.debug ./calc 3 halve
equal "$(field halve hits -i profile)" 1
