# SPDX-License-Identifier: MIT
# A recent GNU ld follows the ld-ordering file. NEW_LD names one if the system's is too old.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

linker=$(command -v "${NEW_LD:-ld.bfd}") || skip "there is no ${NEW_LD:-ld.bfd}"
"$linker" --help >help
grep -q -- --section-ordering-file help || skip "$linker has no --section-ordering-file; set NEW_LD"
mkdir bin
ln -s "$linker" bin/ld
record_spread_program 20
release gcc -c prog.c
gcc -Bbin prog.o -o plain
for fit in --binary=plain --quiet; do
	hotorder order $fit --format ld-ordering -o order
	gcc -Bbin prog.o -o ordered -Wl,--section-ordering-file,order -Wl,--fatal-warnings
	./ordered
	hot_first ordered
	exits 0 hotorder verify ordered
done
