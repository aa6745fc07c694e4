# SPDX-License-Identifier: MIT
# DWARF is read however it is packed, and what cannot be read gets a warning.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need objcopy dwp dwz
cat >prog.c <<-'END'
	#include <stdio.h>
	static __attribute__((noinline)) void leaf(void) { fflush(stdout); }
	static inline __attribute__((always_inline)) void middle(void) { leaf(); }
	int main(void) { middle(); }
END

# Leaves the messages in err.
caller_of_leaf() {
	hotorder record -q "$@" -- ./prog 2>err
	query '.[] | select(.symbol == "leaf") | .callers[0].symbol' --callers
}

is_read() {
	equal "$(caller_of_leaf)" middle
	empty err
}

warns() {
	equal "$(caller_of_leaf "${@:2}")" main
	contains err "warning: cannot read the DWARF of .*prog.*$1"
	equal "$(wc -l <err)" 1
}

for method in zlib zlib-gnu zstd; do
	instrument gcc prog.c -o prog
	objcopy --compress-debug-sections=$method prog
	is_read
done

# spoil SECTION OFFSET
spoil() {
	local start

	start=$(objdump -h prog | awk -v name="$1" '$2 == name { print $6 }')
	printf '\77\77' | dd of=prog bs=1 seek=$((16#$start + $2)) conv=notrunc status=none
}
cp prog whole
for offset in 0 8 24; do # the method, the size, and the stream
	cp whole prog
	spoil .debug_info $offset
	warns '.debug_info is damaged'
done
instrument gcc prog.c -o prog
spoil .debug_info 4
warns version

instrument gcc -gdwarf-4 -gsplit-dwarf -c prog.c
gcc prog.o -o prog
mv prog.dwo away.dwo
warns '.dwo file is missing'
warns '.dwo file is missing' --append
dwp away.dwo -o prog.dwp
if pkg-config --atleast-version 0.191 libdw; then is_read; else warns '.dwp file 0.191'; fi
rm prog.dwp

instrument gcc prog.c -o prog -Wl,--build-id
cp prog twin
dwz -m shared.debug prog twin
is_read
objcopy --compress-debug-sections=zstd shared.debug
is_read
mv shared.debug moved.debug
warns 'part of it is in shared.debug'
rm -r hotorder.data
HOTORDER_FINISH=0 preload ./prog
equal "$(field leaf 'callers[0].symbol' --callers --symbols moved.debug)" middle
