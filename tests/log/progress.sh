# SPDX-License-Identifier: MIT
# Long work shows its progress on a terminal, and nowhere else.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

need script
rounds_program
hotorder record --log ./rounds 400000

# The reader holds the export up, so it is long work on any machine.
export SHELL=$BASH
slowly='set -o pipefail; hotorder export --format chrome | { head -c 1; sleep 1; cat; } >/dev/null'
TERM=xterm script -qec "$slowly" /dev/null >screen </dev/null &
on_terminal=$!
NO_COLOR=1 TERM=xterm script -qec "$slowly" /dev/null >plain-screen </dev/null &
on_plain_terminal=$!
TERM=xterm bash -c "$slowly" 2>err
wait $on_terminal
wait $on_plain_terminal

contains screen 'hotorder: [a-z ]+: [0-9]+%'
[[ $(<screen) = *$'\r\033[K'* ]] || fail "the line is not cleared"
lacks plain-screen '%'
lacks err '%'
