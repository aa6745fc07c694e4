# SPDX-License-Identifier: MIT
# Logs of version 1 still open, whole: stored ones, a raw stream, and one that is half stored.
# They are of rounds_program, and all but the first reached a limit of 64K.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

tar -xf "$TOP_SRCDIR/tests/fixtures/v1/logs.tar.gz"
hotorder log -i timed --format tree | diff - <(
	cat <<'END'
10.4 us  main
4.13 us    run
2.02 us      step x3
 825 ns        leaf x2
 579 ns      last
  68 ns        leaf
# ended abruptly with 3 open calls, outermost first:
#   main
#   run
#   last
END
)
for directory in gap raw half-stored; do
	hotorder log -i $directory >log.txt
	check_rounds log.txt 20000
	contains log.txt '^# [0-9]+ calls lost here'
	equal "$(hotorder log -i $directory --tail 2 | grep id=)" "$(grep id= log.txt | tail -n 2)"
	equal "$(field leaf calls -i $directory)" 40001
done
