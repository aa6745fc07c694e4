# SPDX-License-Identifier: MIT
# With a link map, functions that share a section move as one, and verify names the archive.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need ld.gold ld.lld
write_functions 20 >prog.c
echo 'void packed_used(void); int main(void) { packed_used(); run_hot(); }' >>prog.c
echo 'void packed_unused(void) { __asm__ volatile(".fill 40000, 1, 0x90"); }
void packed_used(void) { __asm__ volatile(""); }' >packed.c
instrument gcc prog.c packed.c -o prog
hotorder record -- ./prog
release gcc -fno-toplevel-reorder -c prog.c
gcc -O2 -c packed.c
ar rc libpacked.a packed.o
predicted() { sed -n 's/.*before, \([0-9]*\) pages.*/\1/p' err; }

for linker in gold lld bfd; do
	gcc -fuse-ld=$linker prog.o libpacked.a -o plain -Wl,-Map,map
	exits 0 hotorder order --binary plain --link-map map -o order
	lacks err assumes
	contains order '"\*libpacked.a:packed.o"\("\.text"\)'
done
with_map=$(predicted)
gcc prog.o libpacked.a -o ordered -Wl,-T,order,-Map,ordered.map
equal "$(in_address_order ordered 'packed.*|busy_1|cold_1')" 'packed_unused packed_used busy_1 cold_1'
exits 0 hotorder verify --threshold 0 --link-map ordered.map ordered

exits 0 hotorder order --binary plain -o unmapped
[ "$(predicted)" -lt "$with_map" ] || fail 'the prediction does not allow for the shared section'
gcc prog.o libpacked.a -o ordered -Wl,-T,unmapped
exits 0 hotorder verify ordered
gcc prog.o libpacked.a -o ordered
exits 1 hotorder verify --threshold 0 ordered
contains out 'Cause.*archive or assembly'
contains out packed_used

{ printf '\xef\xbb\xbf'; sed 's/$/\r/' map | head -c -2; } >saved.map
hotorder order --binary plain --link-map saved.map | cmp - order
exits 1 hotorder order --binary plain --link-map ordered.map
contains err 'is not the map of plain'
exits 1 hotorder order --binary plain --link-map prog.c
contains err 'lists no sections'
exits 2 hotorder order --link-map map
