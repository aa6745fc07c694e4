# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# What the tests of the modes that need no rebuild share.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

[ "$(uname -m)" = x86_64 ] || skip "jumps and traps work only on x86-64"
ulimit -c 0

# The options that choose the recorder.
release=(--no-rebuild)

use_traps() {
	release=(--no-rebuild --traps)
}

uses_traps() {
	[ ${#release[@]} = 2 ]
}

# The rest of the test runs twice, each time in a directory of its own: with jumps, and with traps.
with_each_recorder() {
	local recorder status

	if [ -n "${RECORDER-}" ]; then
		[ "$RECORDER" = jumps ] || use_traps
		return
	fi
	for recorder in jumps traps; do
		echo "with $recorder"
		status=0
		RECORDER=$recorder bash "$TOP_SRCDIR/tests/release/${0##*/}" || status=$?
		if [ $status = 77 ]; then skip_part "with $recorder"; else equal $status 0; fi
	done
	exit 0 # unchecked: both have run
}

# The cases of programs/sigtrap.c that exit 0, and need no option or parent of their own.
# shellcheck disable=SC2034 # for the tests
sigtrap_ways=(own blocked pending unhandled ignored once masked_by_handler forked late_all_blocked
	late_handler)

# build NAME [OPTION...]: builds programs/NAME.c as ./NAME, with no instrumentation.
build() {
	gcc -O2 -g -D_GNU_SOURCE -pthread "$TOP_SRCDIR/tests/release/programs/$1.c" -o "$1" "${@:2}"
}

# plain_program [OPTION...]: builds the prelude's simple program as ./prog.
plain_program() {
	write_simple_program
	gcc -O2 -g -ffunction-sections prog.c -o prog "$@"
}

# ran PATTERN [REPORT-OPTION...]: the recorded symbols that match, by first call.
ran() {
	query "sort_by(.first) | map(.symbol | select(test(\"^($1)\$\"))) | join(\" \")" "${@:2}"
}

modules() {
	query 'map(.module) | unique | join(" ")' "$@"
}

need_m32() {
	echo 'int main(void) {}' | gcc -m32 -xc - -o m32-probe || skip "gcc cannot build for 32 bits"
}

# finishes STATUS COMMAND...: `exits`, for a command that a fault in the tracer could hang.
finishes() {
	exits "$1" timeout -s KILL 60 "${@:2}"
}

# alike [--exits STATUS] [RECORD-OPTION...] -- COMMAND...: it prints the same when it is
# recorded, and exits with that status, or 0.
alike() {
	local options=() expected=0

	if [ "$1" = --exits ]; then
		expected=$2
		shift 2
	fi
	while [ "$1" != -- ]; do
		options+=("$1")
		shift
	done
	finishes "$expected" "${@:2}"
	mv out native.out
	finishes "$expected" hotorder record "${release[@]}" "${options[@]}" "$@"
	diff native.out out
}

# spin_until COMMAND...: wait_until with no pause, for what takes only milliseconds.
spin_until() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		((SECONDS < deadline)) || fail "line ${BASH_LINENO[-2]}: timed out on: $*"
	done
}

# status_of PID FIELD, from /proc. It fails if the process has gone, and so do the next four.
status_of() {
	awk -v field="$2:" '$1 == field { print $2 }' "/proc/$1/status"
}

is_traced() {
	[[ $(status_of "$1" TracerPid) = [1-9]* ]]
}

is_free() {
	if grep -qs '^TracerPid:.[1-9]' "/proc/$1"/task/*/status; then return 1; fi
	[ -d "/proc/$1" ]
}

# has_state PID LETTERS
has_state() {
	[[ $(status_of "$1" State) = ["$2"] ]]
}

# keeper_of PID: the child in which that hotorder runs its recorder.
keeper_of() {
	local child

	for child in $(<"/proc/$1/task/$1/children"); do
		[[ $(<"/proc/$child/comm") != *-keeper ]] || echo "$child"
	done
}

# as_user COMMAND...: with no privileges, and with a copy of hotorder that such a user can run.
as_user() {
	if [ ! -e user-bin ]; then
		install -D "$(command -v hotorder)" user-bin/hotorder
		mkdir -p libtrace/hotorder
		cp "$RUNTIME" libtrace
		cp -r "${RUNTIME%/*}/hotorder/agent" libtrace/hotorder
	fi
	chmod 777 .
	PATH=$PWD/user-bin:$PATH setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

need_root() {
	need setpriv
	[ "$(id -u)" = 0 ] || skip "it needs root, to be another user"
}

# Starts programs/server.c as $server. It checks its own answers, and its code when it ends.
start_server() {
	rm -f requests replies
	mkfifo requests replies
	./server "$@" <requests >replies &
	server=$!
	exec 8>requests 9<replies
	ask ready
}

# ask REQUEST: the server repeats it, if all is well.
ask() {
	local reply

	echo "$1" >&8
	read -r -t 20 reply <&9 || fail "line ${BASH_LINENO[-2]}: the server did not answer $1"
	equal "$reply" "$1"
}

stop_server() {
	ask intact
	exec 8>&- 9<&-
	wait "$server"
}

# attach [RECORD-OPTION...]: starts $recorder on the server, and waits until that is patched.
attach() {
	: >attach.err
	env --default-signal=HUP hotorder record "${release[@]}" -p "$server" "$@" 2>attach.err 8>&- 9<&- &
	recorder=$!
	spin_until test -s attach.err
	contains attach.err attached
}

detach() {
	kill "-${1:-TERM}" "$recorder"
	wait "$recorder"
	is_free "$server"
}

# edges [REPORT-OPTION...]: prints "CALLER>CALLEE=CALLS ...", sorted, for the callees that match $1.
edges() {
	hotorder report --format json --callers "${@:2}" | jq -r --arg wanted "^($1)\$" '[.functions[] |
		select(.symbol | test($wanted)) | . as $callee | .callers[] |
		"\(.symbol)>\($callee.symbol)=\(.calls)"] | sort | join(" ")'
}
