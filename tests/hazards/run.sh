# SPDX-License-Identifier: MIT
# Runs one hazard program, from gcc and from clang, under a plain preload and under `record`.
# It must print and exit as it does without us, and its counts must be exact, with a log or without.
# The log must have as many calls. Its header has:
#
#   build:  a command, with $CC or $CXX and $SRC, towards ./t (default: compile the file)
#   expect: SYMBOL=CALLS, summed over all processes and threads; CALLS may be a formula in RACE
#   counts: "inlined" if they include inlined calls, which -mfentry does not see
#   jumps:  if `record --no-rebuild` cannot count them, what it must say instead
#   log:    "lossy" if the log may count some calls as lost
#   tears:  how many hooks may be left half way, with the call in only one of log and counts
#   status: as a shell reports it (default: 0)
#
# HAZARD_ROUNDS repeats the runs. UNDER_QEMU is set if qemu-user runs the programs.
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

# check RACE COMMAND...
check() {
	local RACE=$1 each expected=()

	shift
	rm -rf hotorder.data
	HAZARD_RACE=$RACE exits "$status" timeout -s KILL 60 "$@"
	cmp out native.out
	# qemu refuses the clone that hides the command from the program, so the report does its work.
	[ -z "${UNDER_QEMU-}" ] || sed -i '/cannot run the hotorder command: Invalid argument/d' err
	[ "$1" = hotorder ] || cmp err native.err
	hotorder report --format csv >report.csv 2>report.err
	[[ -z $log && $tears = 0 ]] || sed -i '/the log covers/d' report.err
	empty report.err
	for each in "${expectations[@]}"; do expected+=("${each%=*}=$((${each#*=}))"); done
	# The columns of a C function are name, symbol, module, file, line and calls.
	equal "$(awk -F, -v expected="${expected[*]}" '{ calls[$2] += $6 } END {
		for (i = 1; i <= split(expected, each, " "); i++) {
			sub(/=.*/, "", each[i])
			printf "%s%s=%d", (i > 1 ? " " : ""), each[i], calls[each[i]]
		} }' report.csv)" "${expected[*]}"
}

check_logged() {
	local logged counted

	check "$@"
	# From the right, since a C++ name may have commas.
	counted=$(awk -F, 'NR == 1 { back = NF - 6; next } { calls += $(NF - back) } END { printf "%d", calls }' report.csv)
	logged=$(hotorder log --tail 0 | tr -d , | awk '/^# run/ { calls += $6 } /^# [0-9]+ calls lost in run/ { calls += $2 }
		END { printf "%d", calls }')
	((logged <= counted + tears && counted <= logged + tears)) || fail "$logged calls logged, $counted counted"
	[ "$log" = lossy ] || lacks hotorder.data/calls.log '^# .* lost'
}

# A logged call takes several times as long, so fewer keep a race going for as long.
counted_race=10000000 logged_race=2000000
[ -z "${UNDER_QEMU-}" ] || counted_race=400000 logged_race=100000

read -ra expectations < <(header expect | xargs)
[ ${#expectations[@]} != 0 ]
status=$(header status)
tears=$(header tears)
log=$(header log)
: "${status:=0}" "${tears:=0}"
cp "${SRC%/*}/many-callers.s" .
for variant in 'gcc g++ 1 timed -finstrument-functions' 'clang clang++ timed 1 -finstrument-functions' \
	'gcc g++ 1 timed -fprofile -mfentry'; do
	read -r c cxx preload_log record_log instrumentation <<<"$variant"
	[[ $instrumentation != *fentry || $(header counts) != inlined ]] || continue
	[[ $instrumentation != *fentry || $(gcc -dumpmachine) = x86_64* ]] || continue
	build "$c" "$cxx" "$instrumentation"
	native=0
	timeout -s KILL 60 ./t >native.out 2>native.err || native=$?
	[ $native != 77 ] || skip "this machine or user cannot run it"
	equal $native "$status"
	for ((round = 0; round < ${HAZARD_ROUNDS:-1}; round++)); do
		check $counted_race env LD_PRELOAD="$RUNTIME" ./t
		check $counted_race hotorder record -- ./t
		check_logged $logged_race env LD_PRELOAD="$RUNTIME" HOTORDER_LOG="$preload_log" ./t
		check_logged $logged_race hotorder record --log="$record_log" -- ./t
	done
done
