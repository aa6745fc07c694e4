# SPDX-License-Identifier: MIT
# However a module's file is damaged, the tool ends cleanly and keeps or counts the record.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
HOTORDER_FINISH=0 HOTORDER_DIR=start preload ./prog
cp prog whole
size=$(wc -c <prog)
debug_start=$((16#$(readelf -SW prog | awk '/\.comment/ { print $(NF - 6) }')))

survives() {
	rm -rf data
	cp -a start data
	exits 0 timeout 20 hotorder info -i data
	grep -q 'Calls: *4$' out || contains out 'missing: .*prog'
}

RANDOM=1
for round in {1..150}; do
	cp whole prog
	for _ in {1..8}; do
		from=$((round % 5 ? debug_start : 0))
		printf %b "\\0$(printf %o $((RANDOM % 256)))" |
			dd of=prog bs=1 seek=$((from + RANDOM % (size - from))) conv=notrunc status=none
	done
	survives
done

# The end of a section is where a string or a list loses its terminator.
readelf -SW whole | sed 's/.*\] //' | awk '/^\.(debug_|.*str)/ { print $4, $5 }' >sections
[ -s sections ]
while read -r offset length; do
	cp whole prog
	printf x | dd of=prog bs=1 seek=$((16#$offset + 16#$length - 1)) conv=notrunc status=none
	survives
done <sections
