# SPDX-License-Identifier: MIT
# With --huge-pages the ordered code has 2 MiB blocks to itself.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

record_spread_program 20
release gcc prog.c -o plain
hotorder order --binary plain --huge-pages -o order
release gcc prog.c -o ordered -Wl,-T,order
./ordered
address() { nm -t d ordered | awk -v name="$1" '$3 == name { print $1 + 0 }'; }
equal $(($(address main) % 2097152)) 0
equal $(($(address cold_1) / 2097152 - $(address busy_1) / 2097152)) 1
exits 0 hotorder verify ordered
exits 2 hotorder order --huge-pages --format lld
