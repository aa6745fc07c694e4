# SPDX-License-Identifier: MIT
# hotorder-train replaces a profile only with a good one.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

export TMPDIR=$PWD/tmp
mkdir "$TMPDIR" sub
cd sub || exit
hotorder-train -o 'my profile' --copy .. \
	--build "gcc $(hotorder-train --cflags gcc) ../calc.c ../steps.c -o calc" ./calc 3 square square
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
