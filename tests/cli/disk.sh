# SPDX-License-Identifier: MIT
# On a full or read-only disk, the program runs on and what was recorded stays readable.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"
in_own_mounts --

simple_program
many_program
mkdir disk
export HOTORDER_DIR=$PWD/disk/data

for size in 4k 24k 64k 300k 1200k 2000k; do
	mount -t tmpfs -o size=$size none disk
	exits 0 preload ./many
	equal "$(cat out) $(grep -c '^hotorder: ' err) $(wc -l <err)" 'done 1 1'
	contains err 'disk is full|No space left'
	hotorder info >described
	if [ $size = 2000k ]; then contains described 'Calls: +8,194'; else contains described incomplete; fi

	mount -o remount,size=10m disk
	preload ./prog
	equal "$(counts --module prog)" 'main=1 work=3'
	umount disk
done

mount -t tmpfs none disk
HOTORDER_FINISH=0 preload ./prog
mount -o remount,ro disk
exits 0 preload ./prog
equal "$(cat out) $(wc -l <err)" 'done 1'
contains err '^hotorder: .*Read-only file system'
equal "$(counts)" 'main=1 work=3'
exits 125 hotorder record -- ./prog
umount disk
