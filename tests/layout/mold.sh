# SPDX-License-Identifier: MIT
# mold keeps the order of objects that GNU ld has joined, and its map can be read.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need mold
record_spread_program 20
release gcc -c prog.c
gcc -fuse-ld=mold prog.o -o plain -Wl,-Map,map
hotorder order --binary plain --link-map map --format mold -o order
ld.bfd -r -T order prog.o -o all.o
gcc -fuse-ld=mold all.o -o ordered
./ordered
equal "$(layout_of ordered | grep -o 'busy.*busy_[0-9]*')" "$(seq -f 'busy_%g' 20 -1 1 | xargs)"
exits 0 hotorder verify ordered
