# SPDX-License-Identifier: MIT
# Signals, job control, and programs that outlive the recording or hotorder itself.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

build server

# Starts the server under $recorder.
start_recorded() {
	rm -f requests replies pid
	mkfifo requests replies
	# shellcheck disable=SC2016 # for the inner shell
	hotorder record "${release[@]}" --interval 5 "$@" -- sh -c 'echo $$ >pid; exec ./server steady' \
		<requests >replies 2>err &
	recorder=$!
	exec 8>requests 9<replies
	ask ready
	server=$(cat pid)
}

start_recorded
equal "$(status_of "$server" PPid)" "$recorder"
kill -TERM "$recorder"
status=0
wait "$recorder" || status=$?
equal $status 143
equal "$(ran serve)" serve

has_no_keeper() {
	[ -z "$(keeper_of "$recorder")" ]
}

start_recorded --duration 2
wait_until has_no_keeper
is_free "$server"
ask call
if uses_traps; then ask intact; fi
exec 8>&-
wait "$recorder"
equal "$(ran 'main|on_request')" main

start_recorded
kill -KILL "$recorder"
wait_until compgen -G 'hotorder.data/raw/*.snapshot'
wait_until is_free "$server"
ask call
if uses_traps; then ask intact; fi
exec 8>&-
equal "$(ran 'main|on_request')" main

# A daemon goes on, and has no traps left.
mkfifo again
if uses_traps; then last=intact; else last=settle; fi
# shellcheck disable=SC2016 # for the inner shell
exits 4 hotorder record "${release[@]}" -- sh -c '(./server <again >daemon.out &); exec 7>again
	echo ready >&7; while ! grep -qs ready daemon.out; do sleep 0.01; done
	(while [ ! -e ended ]; do sleep 0.01; done; echo call; echo "$0") >&7 & exit 4' "$last"
contains err 'left a process running'
touch ended
wait_until grep -q "$last" daemon.out

# With --duration, it is recorded.
printf '%s\n' '#include <unistd.h>
	void serve(void) {}
	int main(void) { if (!daemon(1, 0)) usleep(300000); serve(); }' >forks.c
gcc forks.c -o forks
hotorder record "${release[@]}" --duration 600 -- ./forks
equal "$(ran serve)" serve

# Threads that end with their process are no daemon.
exits 0 hotorder record "${release[@]}" -- sh -c 'exec ./server steady </dev/null'
lacks err 'left a process'

# A stop lasts until SIGCONT.
printf '%s\n' '#include <signal.h>
	#include <stdio.h>
	#include <unistd.h>
	void woken(void) {}
	int main(void) { dprintf(1, "%d\n", getpid()); raise(SIGSTOP); woken(); return 5; }' >stops.c
gcc stops.c -o stops
rm pid
hotorder record "${release[@]}" -- ./stops >pid &
wait_until test -s pid
wait_until has_state "$(cat pid)" tT
sleep 0.2
has_state "$(cat pid)" tT
kill -CONT "$(cat pid)"
status=0
wait $! || status=$?
equal "$status $(ran woken)" '5 woken'
