# SPDX-License-Identifier: MIT
# A run can rewrite its raw files, or lose them, while the tool reads. That spoils its own results.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

instrument gcc "$TOP_SRCDIR/tests/log/programs/vandal.c" -o vandal
rounds_program

# unharmed COMMAND...: it ends by itself, with a result or an error.
unharmed() {
	timeout 60 "$@" >out 2>err || equal "$? $(grep -c '^hotorder: ' <(head -n 1 err))" '1 1'
}

for seed in $(seq "${HAZARD_ROUNDS:-2}"); do
	for suffix in record stream; do
		rm -rf hotorder.data
		hotorder record --log=timed -- ./vandal "$seed" $suffix 2>told &
		while kill -0 $! 2>/dev/null; do
			[ ! -d hotorder.data/raw ] || unharmed hotorder log --tail 5 --depth 5
		done
		wait $! || equal $? 137
		contains told 'signal|SIGKILL'
		unharmed hotorder report
	done
done

# put FILE OFFSET: writes standard input there.
put() {
	dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# A run that takes another's ID and start, and says that none of the log is stored.
rm -rf hotorder.data
hotorder record --log ./rounds 3
log=$(echo hotorder.data/logs/*.log)
sha256sum hotorder.data/logs/* >sums
HOTORDER_LOG=1 LD_PRELOAD=$RUNTIME ./vandal >pid &
wait_until [ -s pid ]
kill -KILL "$(cat pid)"
wait $! || equal $? 137
for file in hotorder.data/raw/*.{record,stream}; do
	head -c 40 "$log" | tail -c 16 | put "$file" 24
done
equal "$(field leaf calls | xargs)" "400000 7"
sha256sum --quiet -c sums

# A module's path that leads to a pipe. To open it would let the writer go on.
rm -rf hotorder.data
cp rounds pipe
HOTORDER_FINISH=0 preload ./pipe 3
rm pipe
mkfifo pipe
sh -c 'echo >waiting; exec 3>pipe; echo >woken' &
wait_until [ -e waiting ]
hotorder info >described
contains described 'pipe is not a regular file'
kill $!
wait $! || equal $? 143
[ ! -e woken ]

# `record` has the stream mapped when that is cut short. It must still wait for its program.
for size in 0 20000; do
	rm -rf hotorder.data pid
	HOTORDER_LOG_LIMIT=64K hotorder record --log -- ./vandal >pid 2>told &
	wait_until [ -s pid ]
	wait_until grep -q '\.stream$' /proc/$!/maps
	truncate -s $size hotorder.data/raw/*.stream
	sleep 0.3
	kill -KILL "$(cat pid)"
	wait $! || equal $? 137
	[ $size != 0 ] || contains told '\.stream is cut short'
	equal "$(field leaf calls)" 400000
	exits 1 hotorder log
	contains err '\.stream is cut short'
	contains out '^  leaf'
done
