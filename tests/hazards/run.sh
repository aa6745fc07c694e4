# SPDX-License-Identifier: MIT
# Runs one hazard program, from gcc and from clang, under a plain preload and under `record`.
# It must print and exit as it does without us, and its counts must be exact, with a log or without.
# The log must have as many calls. Its header has:
#
#   build:  a command, with $CC or $CXX and $SRC, towards ./t (default: compile the file)
#   expect: SYMBOL=CALLS, summed over all processes and threads
#   counts: "inlined" if they include inlined calls, which -mfentry does not see
#   log:    "lossy" if the log may count some calls as lost
#   tears:  how many hooks may be left half way, with the call in only one of log and counts
#   status: as a shell reports it (default: 0)
#
# HAZARD_ROUNDS repeats the runs.
SRC=$(realpath "$1")
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"
need clang clang++ g++
ulimit -c 0

header() {
	sed -n "s/^ \* $1: //p" "$SRC"
}

build() {
	local options="-O2 -g -w -D_GNU_SOURCE -pthread $3" commands

	commands=$(header build)
	# shellcheck disable=SC2016 # expanded by the shell below
	if [[ $SRC = *.cc ]]; then : "${commands:=\$CXX \$SRC -o t}"; else : "${commands:=\$CC \$SRC -o t}"; fi
	CC="$1 $options" CXX="$2 $options" SRC=$SRC sh -ec "$commands"
}

# check COMMAND...
check() {
	rm -rf hotorder.data
	exits "$status" timeout -s KILL 60 "$@"
	cmp out native.out
	[ "$1" = hotorder ] || cmp err native.err
	hotorder report --format csv >report.csv 2>report.err
	[ -z "$(header log)$(header tears)" ] || sed -i '/the log covers/d' report.err
	[ ! -s report.err ] || fail "$(cat report.err)"
	# The columns of a C function are name, symbol, module, file, line and calls.
	equal "$(awk -F, -v expected="$expected" '{ calls[$2] += $6 } END {
		for (i = 1; i <= split(expected, each, " "); i++) {
			sub(/=.*/, "", each[i])
			printf "%s%s=%d", (i > 1 ? " " : ""), each[i], calls[each[i]]
		} }' report.csv)" "$expected"
}

check_logged() {
	local logged counted

	check "$@"
	counted=$(query 'map(.calls) | add')
	logged=$(hotorder log --tail 0 | tr -d , | awk '/^# run/ { calls += $6 } /^# [0-9]+ calls lost in run/ { calls += $2 }
		END { printf "%d", calls }')
	((logged <= counted + tears && counted <= logged + tears)) || fail "$logged calls logged, $counted counted"
	[ "$(header log)" = lossy ] || lacks hotorder.data/calls.log '^# .* lost'
}

expected=$(header expect | xargs)
[ -n "$expected" ]
status=$(header status)
tears=$(header tears)
: "${status:=0}" "${tears:=0}"
cp "${SRC%/*}/many-callers.s" .
for variant in 'gcc g++ 1 timed -finstrument-functions' 'clang clang++ timed 1 -finstrument-functions' \
	'gcc g++ 1 timed -fprofile -mfentry'; do
	read -r c cxx preload_log record_log instrumentation <<<"$variant"
	[[ $instrumentation != *fentry || $(header counts) != inlined ]] || continue
	build "$c" "$cxx" "$instrumentation"
	native=0
	timeout -s KILL 60 ./t >native.out 2>native.err || native=$?
	[ $native != 77 ] || skip "this machine or user cannot run it"
	equal $native "$status"
	for ((round = 0; round < ${HAZARD_ROUNDS:-1}; round++)); do
		check env LD_PRELOAD="$RUNTIME" ./t
		check hotorder record -- ./t
		check_logged env LD_PRELOAD="$RUNTIME" HOTORDER_LOG="$preload_log" ./t
		check_logged hotorder record --log="$record_log" -- ./t
	done
done
