# SPDX-License-Identifier: MIT
# Each hazard program behaves the same under measure and with traps, and has the functions that
# it expects.
# shellcheck source=tests/traps/common.bash
. "$TOP_SRCDIR/tests/traps/common.bash"

need g++
cp "$TOP_SRCDIR/tests/hazards/many-callers.s" .

header() {
	sed -n "s/^ \* $1: //p" "$SRC"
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
		skipped+=("${SRC##*/}")
		return
	fi
	equal $native "${status:-0}"
	finishes $native hotorder measure -o table -- ./t
	cmp out native.out
	finishes $native hotorder record --no-rebuild --interval 20 "$@" -- ./t
	cmp out native.out
	[ "$(header counts)" != inlined ] || return 0 # traps see only real calls
	hotorder report --format csv | cut -d, -f2 | cut -d. -f1 >symbols
	for each in $expected; do
		[ "${each#*=}" = 0 ] || contains symbols "^${each%=*}\$"
	done
}

skipped=()
for SRC in "$TOP_SRCDIR"/tests/hazards/*.c{,c}; do
	echo "${SRC##*/}"
	if [[ $(header build) = *-shared* ]]; then check --module t --module 'lib?.so'; else check; fi
done
[ ${#skipped[@]} = 0 ] || skip "the rest pass, but this machine or user cannot run ${skipped[*]}"
