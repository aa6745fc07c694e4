# SPDX-License-Identifier: MIT
# Callbacks, the mapper, look-ups, enumerators and pausing, on both architectures.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

for class in -m64 -m32; do
	[ $class = -m64 ] || need_32_bits
	rm -rf hotorder.data
	link_with_runtime gcc $class -finstrument-functions "$TOP_SRCDIR/tests/api/programs/client.c" -o client
	./client
	equal "$(counts)" 'first=3 helper=5 hooked=5 idle=0 second=4 unhooked=1 unknown=2'
	contains hotorder.data/calls.log '^unknown : call count = 2$'
	equal "$(echo hotorder.data/*.ld)" hotorder.data/client.ld
done
