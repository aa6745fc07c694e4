# SPDX-License-Identifier: MIT
# Each stub keeps every register and the stack pointer, on both architectures and on every path.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

programs=$TOP_SRCDIR/tests/api/programs
link_with_runtime gcc -no-pie -fno-pie "$programs"/registers.{c,S} -o harness
./harness
equal "$(counts)" 'call_stub=192 known=128 unknown=64'

need_32_bits
rm -r hotorder.data
link_with_runtime gcc -m32 -no-pie -fno-pie "$programs"/registers.{c,S} -o harness
./harness
equal "$(counts)" 'call_stub=192 known=64 unknown=32'

for runtime in "$RUNTIME" "${RUNTIME%/*}/hotorder/i386/libhotorder.so.0"; do
	readelf -lnW "$runtime" >headers
	contains headers 'GNU_STACK.* RW '
	contains headers 'IBT, SHSTK'
done
