# SPDX-License-Identifier: MIT
# A thread that is on its way into a SIGTRAP handler as the traps go in keeps that handler and its mask.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
need chrt taskset
use_traps

# On one processor, and only when that is idle, the threads lag behind the recorder.
taskset -cp "$(status_of $$ Cpus_allowed_list | grep -o '^[0-9]*')" $$
build raisers
chrt --idle 0 ./raisers >ready &
server=$!
wait_until test -s ready
for ((round = 0; round < 30; round++)); do
	exits 0 hotorder record "${release[@]}" -p "$server" --append --interval 2 --duration 0.01
done
(($(field on_trap hits) > 0))
kill "$server"
status=0
wait "$server" || status=$?
equal "$(kill -l $status)" TERM
