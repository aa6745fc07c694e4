# SPDX-License-Identifier: MIT
# Each linker follows its fitted file without a warning, and verify tells it from a plain link.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need ld.gold ld.lld
record_spread_program 20
release gcc -fno-toplevel-reorder -c prog.c
while read -r linker format option; do
	gcc -fuse-ld="$linker" prog.o -o plain
	exits 1 hotorder verify plain
	contains out 'never reached the linker'
	for strategy in working-set startup callgraph hits calls; do
		hotorder order --binary plain --format "$format" --strategy $strategy -o order
		exits 0 gcc -fuse-ld="$linker" prog.o -o ordered "-Wl,$option,order" -Wl,--fatal-warnings
		equal "$(cat err)" ''
		./ordered
		exits 0 hotorder verify ordered
		equal "$(layout_of ordered | sed 's/ cold.*//' | wc -w)" 20
		[ $strategy = callgraph ] || [ "$format" = lld-callgraph ] || hot_first ordered
		hotorder order --binary ordered --format "$format" --strategy $strategy | cmp - order
	done
	hotorder order --format "$format" -o order
	gcc -fuse-ld="$linker" prog.o -o ordered "-Wl,$option,order"
	exits 0 hotorder verify ordered
done <<'END'
bfd ld -T
gold gold --section-ordering-file
lld lld --symbol-ordering-file
lld lld-callgraph --call-graph-ordering-file
END
