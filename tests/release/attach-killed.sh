# SPDX-License-Identifier: MIT
# The process lives when hotorder is killed at any moment, with its whole group.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
use_traps

need setsid flock
build server

has_child() {
	[ -n "$(<"/proc/$1/task/$1/children")" ]
}

for way in plain sigtrap; do
	start_server $way
	for ((round = 0; round < 20; round++)); do
		# The lock lasts as long as any process has this standard error.
		exec 7>log
		flock 7
		setsid hotorder record "${release[@]}" -p "$server" --interval 1 -o "data-$way-$round" 2>&7 7>&- 8>&- 9<&- &
		recorder=$!
		exec 7>&-
		case $((round % 5)) in
		1) spin_until test -d "data-$way-$round" ;;
		2) spin_until has_child "$recorder" ;;
		3) spin_until is_traced "$server" ;;
		4) spin_until test -s log ;;
		esac
		kill -KILL -- "-$recorder" || kill -KILL "$recorder"
		wait "$recorder" || true
		ask call
		flock -w 20 log true
		is_free "$server"
		ask intact
	done
	stop_server
done

# What was recorded is kept, and a kill by name does not find the tracer.
start_server
attach
ask call
tracer=$(keeper_of "$recorder")
cat "/proc/$tracer"/{cmdline,comm} >names
contains names trap-keeper
lacks names hotorder
kill -KILL "$recorder"
wait_until compgen -G 'hotorder.data/raw/*.snapshot'
equal "$(ran on_request)" on_request
stop_server

# If the tracer is killed while no thread is at a trap, hotorder takes them out.
start_server steady
attach --interval 100000
ask settle # every thread has been through all of its code
kill -KILL "$(keeper_of "$recorder")"
status=0
wait "$recorder" || status=$?
equal $status 125
contains attach.err 'recorder was killed'
ask call
stop_server
