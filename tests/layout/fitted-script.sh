# SPDX-License-Identifier: MIT
# A fitted script suits every kind of link, and keeps etext at the end of the code.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need ld.lld
record_spread_program 20
echo '#include <stdlib.h>
extern char etext;
void cold_20(void);
__attribute__((destructor)) void check(void) { if (&etext < (char *)cold_20 + 500) abort(); }' >end.c
release gcc -fPIE -c prog.c end.c
for flags in -pie -no-pie -static -static-pie -Wl,--gc-sections -Wl,-z,noseparate-code -fuse-ld=lld; do
	gcc prog.o end.o $flags -o plain
	hotorder order --binary plain -o order
	gcc prog.o end.o $flags -o ordered -Wl,-T,order,--fatal-warnings
	./ordered
	hot_first ordered
	equal "$(in_address_order ordered '_fini|main')" '_fini main'
	equal "$(readelf -SW ordered | grep -c ' \.text ')" 1
	exits 0 hotorder verify ordered
	strip ordered
	./ordered
done
