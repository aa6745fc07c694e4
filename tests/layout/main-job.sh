# SPDX-License-Identifier: MIT
# From a preload to a verified link, whose figures are those of its addresses on any architecture.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need ld.lld ld.gold
write_functions 200 >prog.c
cat >>prog.c <<-'END'
	#include <stdio.h>
	#include <unistd.h>
	int main(int argc, char **argv)
	{
		run_hot();
		if (argc > 1) cold_table[argc]();
		printf("%d\n", getpagesize());
	}
END
instrument gcc prog.c -o prog
page_bytes=${QEMU_PAGESIZE:-$(getconf PAGESIZE)}
equal "$(preload ./prog)" "$page_bytes"
equal "$(query 'map(.calls) | "\(length) \(add)"')" '202 202'
release gcc -c prog.c

# touched BYTES: how many pieces of that size hold code that ran.
touched() {
	nm -S -t d prog | awk -v bytes="$1" '$4 ~ /^(busy_[0-9]+|run_hot|main)$/ {
		for (at = int($1 / bytes); at * bytes < $1 + $2; at++) count += !seen[at]++
	} END { print count }'
}

# is_predicted FIELD BYTES: the start-up code and the PLT may add one each.
is_predicted() {
	local predicted actual

	predicted=$(jq ".predicted.trained.$1" out)
	actual=$(touched "$2")
	((predicted >= actual && predicted <= actual + 2)) || fail "$predicted $1, not $actual"
}

for linker in bfd gold lld; do
	gcc -fuse-ld=$linker prog.o -o prog
	exits 1 hotorder verify prog
	plain_windows=$(touched 65536)
	hotorder link --strict gcc -fuse-ld=$linker prog.o -o prog
	# On arm64, lld may put the ordered code in the middle, within a branch's reach of the rest.
	[[ $(layout_of prog) = *"$(seq -f 'busy_%g' 200 -1 1 | xargs)"* ]]
	equal "$(./prog)" "$page_bytes"
	exits 0 hotorder verify --format json prog
	is_predicted pages 4096
	is_predicted windows 65536
	(($(touched 65536) < plain_windows))
done
