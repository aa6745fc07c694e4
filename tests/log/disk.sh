# SPDX-License-Identifier: MIT
# On a small disk the counts stay exact, and the log keeps its end.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

in_own_mounts --
rounds_program
mkdir disk
export HOTORDER_DIR=$PWD/disk/data

for size in 400k 1m; do
	for way in 'hotorder record' preload; do
		mount -t tmpfs -o size=$size none disk
		# shellcheck disable=SC2086 # several words
		HOTORDER_LOG=timed exits 0 $way ./rounds 1500000
		equal "$(field step calls)" 1500000
		contains disk/data/calls.log '^    last, '
		hotorder log >log.txt
		check_rounds log.txt 1500000
		contains log.txt '^# [0-9]+ calls lost here'
		umount disk
	done
done

mount -t tmpfs none disk
HOTORDER_FINISH=0 HOTORDER_LOG=1 preload ./rounds 5000
hotorder finish
mount -o remount,ro disk
hotorder log >log.txt
check_rounds log.txt 5000
umount disk
