# SPDX-License-Identifier: MIT
# An installed copy does the main job from anywhere, off PATH, and under a prefix with a space.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
unpathed=${PATH#*:}
MAKEFLAGS='' make -s -C "$TOP_BUILDDIR" install DESTDIR="$PWD/staged" >/dev/null
mv staged moved
tool=$(find "$PWD/moved" -name hotorder -type f -perm -u+x)
runtime=$("$tool" config --preload)
[[ $runtime = "$PWD"/moved/* ]]
[ -n "$(find moved -name hotorder-record.1)" ]

PATH=$unpathed LD_PRELOAD=$runtime ./prog
contains hotorder.data/calls.log '^work : call count = 3$'
gcc -O2 -ffunction-sections prog.c -o release -Wl,-T,hotorder.data/prog.ld
equal "$(in_address_order release 'work|main|_start' | sed 's/.* //')" _start
PATH=$unpathed LD_LIBRARY_PATH=${runtime%/*} LD_PRELOAD=libhotorder.so.0 ./prog
contains hotorder.data/calls.log '^work : call count = 6$'

mv moved 'with space'
PATH=$unpathed exits 0 "${tool/moved/with space}" record -- ./prog 5
lacks err 'ld\.so'
contains hotorder.data/calls.log '^work : call count = 5$'

[ "$(uname -m)" = x86_64 ] || skip 'jumps need x86-64'
PATH=$unpathed exits 0 "${tool/moved/with space}" record --no-rebuild --calls -- ./release 7
lacks err 'ld\.so'
equal "$(field work calls)" 7
