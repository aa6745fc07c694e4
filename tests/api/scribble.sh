# SPDX-License-Identifier: MIT
# A child that has dropped its privileges can write the run's files, and must not harm its parent.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"
ulimit -c 0

cp "$TOP_SRCDIR/tests/hazards/many-callers.s" .
link_with_runtime gcc -finstrument-functions "$TOP_SRCDIR/tests/api/programs/scribble.c" -o scribble
modes=(0 1 timed)
for ((seed = 1; seed <= ${SCRIBBLE_SEEDS:-9}; seed++)); do
	rm -rf hotorder.data
	exits 0 env HOTORDER_LOG="${modes[seed % 3]}" HOTORDER_LOG_LIMIT=$((seed % 2 ? 128 : 8192))K \
		HOTORDER_FINISH=0 timeout -s KILL 60 ./scribble $seed
	equal "$(cat out)" "done"
done
