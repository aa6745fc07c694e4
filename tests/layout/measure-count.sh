# SPDX-License-Identifier: MIT
# measure agrees with the reference count, and with the prediction.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need_measure
need ld.gold ld.lld
record_spread_program 200
gcc -O2 -D_GNU_SOURCE -fPIC -shared -Wl,-z,now "$TOP_SRCDIR/tests/bench/pagecount.c" -o pagecount.so
release gcc -c prog.c
gcc prog.o -o plain
exits 0 hotorder order --binary plain -o order
read -r before after < <(sed -n 's/.*Predicted: \([0-9]*\) .*before, \([0-9]*\) .*/\1 \2/p' err)
for flags in -pie -no-pie -fuse-ld=gold -fuse-ld=lld -Wl,-T,order; do
	gcc prog.o -o binary $flags
	PAGECOUNT_OUT=log LD_PRELOAD=./pagecount.so ./binary
	reference=$(od -An -tu8 -N8 log)
	equal "$(measured pages ./binary)" $((reference))
done
for pair in "$before plain" "$after binary"; do
	difference=$((${pair% *} - $(measured pages "./${pair#* }")))
	[ "${difference#-}" -le 1 ] || fail "the prediction for ${pair#* } is off by $difference"
done
equal "$(jq '.modules[0] | .rss_kib >= 4 * .pages and .rss_kib <= 4 * .total_pages' measured.json)" true
equal "$(measured path env ./binary)" "\"$(pwd -P)/binary\""
equal "$(jq '.modules[] | select(.path | test("libc[.]so")) | .pages > 5' measured.json)" true
gcc prog.o -o static -static
[ "$(measured pages ./static)" -gt 50 ] || fail 'a static program is not counted'

exits 0 hotorder measure --baseline ./plain --runs 3 --prepare 'echo >>prepared' -- ./binary
contains out 'Code pages executed +[0-9]+ +[0-9]+ +-[45][0-9]'
contains out 'Warm start.* \+- '
equal "$(wc -l <prepared)" 20
exits 0 hotorder measure --format json --baseline ./plain --runs 2 -- ./binary
equal "$(jq '.baseline.modules[0].pages - .modules[0].pages > 0 and .warm_ms.runs == 2' out)" true
exits 125 hotorder measure --baseline false -- true
contains err 'cannot be compared'
