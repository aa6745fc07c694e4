# SPDX-License-Identifier: MIT
# Every limit keeps the end of the log, with its true depths and counts, and shows what it lost.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

rounds_program
check_lossy() {
	hotorder log >log.txt
	check_rounds log.txt "$1"
	contains log.txt '^# [0-9]+ calls lost here'
	equal "$(field step calls)" "$1"
	rm -r hotorder.data
}

for mode in 1 timed; do
	for limit in 64K 200k 1MiB; do
		exits 137 env HOTORDER_LOG=$mode HOTORDER_LOG_LIMIT=$limit LD_PRELOAD="$RUNTIME" ./rounds 300000 9
		[ "$(du -k hotorder.data/raw/*.stream | cut -f1)" -lt 1200 ]
		equal "$(hotorder log --tail 0 | tail -3 | xargs)" '# main # run # last'
		check_lossy 300000
	done
done
(ulimit -f 200 && HOTORDER_LOG=1 preload ./rounds 300000)
contains hotorder.data/calls.log '^    last, '
check_lossy 300000

# What was lost is charged to no function.
for mode in 1 timed; do
	HOTORDER_DIR=$mode HOTORDER_LOG=$mode HOTORDER_LOG_LIMIT=64K preload ./rounds 300000
	hotorder export -i $mode --format folded >$mode.folded
	contains $mode.folded '^main;run;\(lost\) [0-9]+$'
done
equal "$(awk '{ sum += $2 } END { print sum }' 1.folded)" 900004
equal "$(query 'map(.self_ns) | add' -i timed)" \
	"$(awk '!/lost/ { sum += $2 } END { printf "%d", sum }' timed.folded)"

# A recorder that has stopped holds the program up only for a moment.
# shellcheck disable=SC2016 # for the inner shell
HOTORDER_LOG_LIMIT=128K hotorder record --log sh -c 'kill -STOP $PPID; ./rounds 300000; kill -CONT $PPID' &
wait $! || wait $!
check_lossy 300000

# calls.log is cut in the middle, and the log is not.
hotorder record --log ./rounds 400000
check_rounds hotorder.data/calls.log 400000
[ "$(stat -c %s hotorder.data/calls.log)" -lt $((4200 << 10)) ]
contains hotorder.data/calls.log '^step : call count = 400000$'
hotorder log >log.txt
check_rounds log.txt 400000
lacks log.txt '^#'
for tail in 0 1 4095 4096 300000 2000000; do
	equal "$(hotorder log --tail $tail | matching id= | cksum)" "$(tail -n $tail log.txt | cksum)"
done
