# SPDX-License-Identifier: MIT
# A merge does not depend on the order or grouping of its inputs, and stays bounded.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

record_spread_program 4
hotorder record -o base -- ./prog
hotorder record -o other -- ./prog finds more
exits 0 hotorder info -i base -i other
contains out '^New code: +1 new function .* in the last run'

# Copies of one run, each with an id of its own.
for i in {1..600}; do
	printf '%016x\n' $((i * 7919))
done | awk 'NR == FNR { lines[NR] = $0; count = NR; next }
	{ for (i = 1; i <= count; i++) { line = lines[i]; sub(/^run [0-9a-f]+/, "run " $0, line)
		print line >("run" FNR) } close("run" FNR) }' base/profile -
hotorder merge -o all run{1..600} --weighted 6,other
hotorder merge -o reversed --weighted 6,other run{600..1}
hotorder merge -o a run{1..600..2}
hotorder merge -o b run{2..600..2}
hotorder merge -o c --weighted 2,other
hotorder merge -o a a b --weighted 3,c
cmp all reversed
cmp all a
equal "$(field busy_1 calls -i all)" 601
equal "$(grep -c '^run ' all)" "$(grep -c '^run ' b)"

exits 2 hotorder merge base
exits 2 hotorder merge -o x --weighted 0,base
exits 1 hotorder merge -o a base prog.c
exits 1 hotorder merge -o a --weighted 1000000,c
cmp all a
