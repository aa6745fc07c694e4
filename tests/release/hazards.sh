# SPDX-License-Identifier: MIT
# Each hazard program behaves the same under measure, with traps and with jumps. It has the
# functions that it expects, and with jumps their counts.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

need g++
cp "$TOP_SRCDIR/tests/hazards/many-callers.s" .

header() {
	sed -n "s/^ \* $1: //p" "$SRC"
}

# With its clones, and without its cold part.
calls_of() {
	awk -v wanted="^$1([.](constprop|isra)[.][0-9]+)*\$" '$1 ~ wanted { calls += $2 } END { printf "%d", calls }' calls
}

check() {
	local native=0 common='-O2 -g -w -D_GNU_SOURCE -pthread -fno-inline -fno-ipa-icf'
	local commands status expected each

	commands=$(header build)
	status=$(header status)
	expected=$(header expect)
	[ -n "$expected" ]
	# shellcheck disable=SC2016 # expanded by the shell below
	[ -n "$commands" ] || commands='case $SRC in *.cc) $CXX $SRC -o t ;; *) $CC $SRC -o t ;; esac'
	CC="gcc $common" CXX="g++ $common" SRC=$SRC sh -ec "$commands"
	timeout -s KILL 60 ./t >native.out 2>native.err || native=$?
	if [ $native = 77 ]; then
		skip_part "this machine or user cannot run ${SRC##*/}"
		return
	fi
	equal $native "${status:-0}"
	finishes $native hotorder measure -o table -- ./t
	cmp out native.out
	finishes $native hotorder record --no-rebuild --traps --interval 20 -- ./t
	cmp out native.out
	hotorder report --format csv | cut -d, -f2 | cut -d. -f1 >symbols
	finishes $native hotorder record --no-rebuild --calls --interval 20 -- ./t
	cmp out native.out
	[ "$(header counts)" != inlined ] || return 0 # they see only real calls
	for each in $expected; do
		[ "${each#*=}" = 0 ] || contains symbols "^${each%=*}\$"
	done
	if [ -n "$(header jumps)" ]; then
		contains err "$(header jumps)"
		return
	fi
	query '.[] | "\(.symbol) \(.calls)"' >calls
	for each in $expected; do
		equal "${each%=*}=$(calls_of "${each%=*}")" "${each%=*}=$((${each#*=}))"
	done
}

# seccomp-unseen.c starts a program under a filter, which allows all that the agent needs.
export RACE=1000000 HAZARD_RACE=1000000 HOTORDER_TRUST_SECCOMP=1
for SRC in "$TOP_SRCDIR"/tests/hazards/*.c{,c}; do
	echo "${SRC##*/}"
	check
done
