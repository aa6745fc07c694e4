# SPDX-License-Identifier: MIT
# Killing the finisher before any of its changes to the directory loses and doubles nothing.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need strace
simple_program
hotorder record -o start -- ./prog 1
HOTORDER_DIR=start preload ./prog 10
HOTORDER_DIR=start HOTORDER_FINISH=0 preload ./prog 100
cp -a start reference
hotorder finish -i reference
equal "$(counts -i reference)" 'main=3 work=111'

kills=0
export ASAN_OPTIONS=detect_leaks=0 # that check cannot run under strace
for call in write renameat unlinkat; do
	for ((nth = 1; ; nth++)); do
		rm -rf data
		cp -a start data
		status=0
		strace -o trace -e "inject=$call:signal=KILL:when=$nth" hotorder finish -i data || status=$?
		grep -q 'killed by SIGKILL' trace || break
		kills=$((kills + 1))
		hotorder info -i data/profile >/dev/null
		hotorder finish -i data
		for file in profile prog.ld calls.log; do cmp reference/$file data/$file; done
	done
done
[ $kills -ge 12 ] || fail "only $kills kills; last status $status"
