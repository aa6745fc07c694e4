# SPDX-License-Identifier: MIT
# Every way of recording a log gives the same nested lines, and calls.log has them before the totals.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

rounds_program
cat >expected <<'END'
main, id=1, call count = 1
  run, id=2, call count = 1
    step, id=3, call count = 1
      leaf, id=4, call count = 1
      leaf, id=4, call count = 2
    last, id=5, call count = 1
      leaf, id=4, call count = 3
END
for way in 'hotorder record --log' 'hotorder record --log=timed --' 'env HOTORDER_LOG=1 hotorder record' \
	"env HOTORDER_LOG=1 LD_PRELOAD=$RUNTIME" "env HOTORDER_LOG=timed LD_PRELOAD=$RUNTIME"; do
	rm -rf hotorder.data
	$way ./rounds 1
	equal "$(cat hotorder.data/calls.log)" "$(cat expected; printf '%s : call count = %s\n' leaf 3 main 1 run 1 step 1 last 1)"
	hotorder log | diff expected -
	equal "$(find hotorder.data/raw -name '*.stream')" ''
done

# The log needs neither the binary nor its place, and each run has a section.
hotorder record --append --log ./rounds 50000
mv rounds gone
mv hotorder.data moved
hotorder log -i moved --run 2 >log.txt
check_rounds log.txt 50000
contains log.txt '^# run 2, thread 1: 150,004 calls in rounds \(pid [0-9]+, tid [0-9]+\)$'
equal "$(grep -c id= moved/calls.log)" 150011

# A closed pipe is no error, and a full disk is.
equal "$(hotorder log -i moved 2>err | head -2 | tail -1)" "$(head -1 expected)"
equal "$(cat err)" ''
exits 1 sh -c 'hotorder log -i moved >/dev/full'
contains err 'No space left'

# `record` starts afresh on a directory with logs, and says what is missing or wrong.
hotorder record -o moved ./gone 1
hotorder record -o moved ./gone 1
equal "$(echo moved*)" 'moved moved.old'
exits 1 hotorder log -i moved
contains err 'record --log'
exits 1 hotorder log -i moved/profile
contains err 'data directory'
exits 125 hotorder record --log=always ./gone 1
exits 125 hotorder record --log timed ./gone 1
contains err 'write --log=timed'
exits 125 env HOTORDER_LOG_LIMIT=1 hotorder record --log ./gone 1
contains err HOTORDER_LOG_LIMIT
exits 0 env HOTORDER_LOG=yes LD_PRELOAD="$RUNTIME" ./gone 1
contains err '^hotorder: HOTORDER_LOG is not'
equal "$(hotorder record echo --log 2>/dev/null)" --log
