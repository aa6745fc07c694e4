# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Every shell test starts by reading this. It then runs in an empty directory of its own, with
# the build's hotorder on PATH. `make check` sets TOP_SRCDIR and TOP_BUILDDIR.
set -euo pipefail
shopt -s inherit_errexit
trap 'echo "FAIL: ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR

: "${TOP_SRCDIR:?}" "${TOP_BUILDDIR:?}"
unset "${!HOTORDER_@}" LD_PRELOAD
export LC_ALL=C.UTF-8 PATH=$TOP_BUILDDIR/tools:$PATH
RUNTIME=$(hotorder config --preload)

scratch=$(mktemp -d)
trap 'cd /; chmod -R u+rwx "$scratch"; rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
cd "$scratch" || exit 99

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

skip() {
	echo "SKIP: $*" >&2
	exit 77
}

need() {
	local program

	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

# instrument COMPILER ARGUMENT...
instrument() {
	"$1" -O2 -g -finstrument-functions "${@:2}"
}

preload() {
	LD_PRELOAD=$RUNTIME "$@"
}

# equal ACTUAL EXPECTED
equal() {
	[ "$1" = "$2" ] || fail "line ${BASH_LINENO[-2]}: expected \"$2\", got \"$1\""
}

# contains FILE PATTERN, with an extended regular expression
contains() {
	grep -Eq -- "$2" "$1" || fail "line ${BASH_LINENO[-2]}: no /$2/ in $1: $(head -c 2000 "$1")"
}

lacks() {
	! grep -Eq -- "$2" "$1" || fail "line ${BASH_LINENO[-2]}: /$2/ is in $1: $(head -c 2000 "$1")"
}

# exits STATUS COMMAND...: leaves the command's output in the files out and err.
exits() {
	local status=0

	"${@:2}" >out 2>err || status=$?
	[ "$status" = "$1" ] || fail "line ${BASH_LINENO[-2]}: ${*:2} exited $status, not $1: $(cat err)"
}

# query FILTER [REPORT-OPTION...]: runs jq on the list of functions.
query() {
	hotorder report --format json "${@:2}" | jq -r ".functions | $1"
}

# counts [REPORT-OPTION...]: prints "SYMBOL=CALLS ...", sorted.
counts() {
	query 'map("\(.symbol)=\(.calls)") | sort | join(" ")' "$@"
}

# field SYMBOL FIELD [REPORT-OPTION...]
field() {
	query ".[] | select(.symbol == \"$1\") | .$2" "${@:3}"
}

# in_address_order BINARY PATTERN: the functions that match, as the binary has them.
in_address_order() {
	nm -n "$1" | awk -v wanted="^($2)\$" '$2 ~ /[tTwW]/ && $3 ~ wanted { print $3 }' | xargs
}

# wait_until COMMAND...
wait_until() {
	for _ in {1..1000}; do
		! "$@" || return 0
		sleep 0.02
	done
	fail "line ${BASH_LINENO[-2]}: timed out on: $*"
}

# Writes prog.c. It calls work 3 times, or as often as its argument says, and prints "done".
write_simple_program() {
	cat >prog.c <<-'END'
		#include <stdio.h>
		#include <stdlib.h>
		__attribute__((noinline)) void work(void) { __asm__ volatile(""); }
		int main(int argc, char **argv)
		{
			for (int i = argc > 1 ? atoi(argv[1]) : 3; i; i--)
				work();
			return puts("done") < 0;
		}
	END
}

# simple_program [COMPILER-OPTION...]: builds that as ./prog.
simple_program() {
	write_simple_program
	instrument gcc prog.c -o prog "$@"
}

# many_program: builds ./many, which makes 8,194 calls to 4,099 functions, and prints "done".
many_program() {
	cp "$TOP_SRCDIR"/tests/hazards/{common.h,many-callers.s} .
	printf '%s\n' '#include "common.h"' 'MANY_CALLERS(many)' \
		'int main(void) { many(); return puts("done") < 0; }' >many.c
	instrument gcc many.c -o many
}

# link_with_runtime COMPILER ARGUMENT...: builds something that uses hotorder.h or the stubs.
link_with_runtime() {
	local flags

	read -ra flags < <(hotorder config --cflags --libs | xargs)
	"$1" -O2 -g -D_GNU_SOURCE -pthread -Wl,--no-warn-search-mismatch "${@:2}" "${flags[@]}"
}

need_32_bits() {
	[ -e "${RUNTIME%/*}/hotorder/i386/libhotorder.so.0" ] || skip "the 32-bit runtime was not built"
}

need gcc jq nm
