# SPDX-License-Identifier: MIT
# What was logged before a crash or SIGKILL is there, and its section closes with the open calls.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

rounds_program
ending=$'# ended abruptly with 3 open calls, outermost first:\n#   main\n#   run\n#   last'
for mode in 1 timed; do
	exits 139 hotorder record --log=$mode ./rounds 5000 11
	contains err 'signal 11 \(Segmentation fault\)'
	contains err 'hotorder log.*--tail'
	check_rounds hotorder.data/calls.log 5000
	equal "$(grep '^#' hotorder.data/calls.log)" \
		"# the process was ended by signal 11 (Segmentation fault), which this thread took
$ending"

	exits 137 env HOTORDER_DIR=killed-$mode HOTORDER_LOG=$mode LD_PRELOAD="$RUNTIME" ./rounds 5000 9
	hotorder log -i killed-$mode >log.txt
	check_rounds log.txt 5000
	equal "$(nested -i killed-$mode --tail 1)" "      leaf"$'\n'"$ending"
done

# A log can be read while its program runs, and does not change for it.
HOTORDER_DIR=live HOTORDER_LOG=1 LD_PRELOAD=$RUNTIME ./rounds 50000 19 &
wait_until grep -q '^State:.T' /proc/$!/status
hotorder log -i live >log.txt
check_rounds log.txt 50000
contains log.txt '^# still running, with 3 open calls'
kill -CONT $!
wait $!
hotorder log -i live >log.txt
check_rounds log.txt 50000
lacks log.txt '^#'

# Killing the recorder along with the program, at any moment, leaves a log with no hole.
rm -r hotorder.data
for delay in 0.05 0.08 0.13 0.2; do
	setsid hotorder record --log ./rounds 1000000000 &
	wait_until compgen -G 'hotorder.data/logs/*.log' >/dev/null
	sleep $delay
	kill -KILL -- -$!
	exits 137 wait $!
	wait_until flock -n hotorder.data/raw/*.record true
	exits 0 hotorder export --format folded
	logged=$(awk '{ sum += $2 } END { printf "%d", sum }' out)
	[[ $((logged - $(query 'map(.calls) | add'))) =~ ^-?[01]$ ]] || fail "$logged logged, $(counts)"
	equal "$(cut -d' ' -f1 out | xargs)" 'main main;run main;run;step main;run;step;leaf'
	rm -r hotorder.data
done

# A stack overflow's lines are long, and its open calls many.
echo 'int down(int n) { return n ? down(n + 1) + 1 : 0; } int main(void) { return down(1); }' >deep.c
instrument gcc -O0 deep.c -o deep
exits 139 sh -c 'ulimit -s 8192; exec hotorder record --log ./deep'
contains hotorder.data/calls.log '^#   down \([0-9,]{7} deep\)$'
[ "$(stat -c %s hotorder.data/calls.log)" -lt $((6 << 20)) ]
