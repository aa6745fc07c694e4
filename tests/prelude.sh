# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Every shell test starts by reading this. It then runs in an empty directory of its own, with
# the build's hotorder on PATH. `make check` sets TOP_SRCDIR and TOP_BUILDDIR.
#
# A command that fails ends the test. Bash forgets one that fails in $(...) or <(...) among the
# arguments of another, so a subshell leaves a note, which decides the status at the end.
# scripts/lint-tests finds the failures that not even a trap can see.
set -Eeuo pipefail
shopt -s inherit_errexit

: "${TOP_SRCDIR:?}" "${TOP_BUILDDIR:?}"
unset "${!HOTORDER_@}" LD_PRELOAD DEBUGINFOD_URLS
export LC_ALL=C.UTF-8 PATH=$TOP_BUILDDIR/tools:$PATH
RUNTIME=$(hotorder config --preload)

test_script=$(realpath "${BASH_SOURCE[-1]}")
test_root=$(mktemp -d)
scratch=$test_root/work
exit_handlers=()

# on_error STATUS PIPESTATUS...
on_error() {
	local place="${BASH_SOURCE[1]}:${BASH_LINENO[0]}"

	# unchecked: the skip is already noted
	[[ $1 != 77 || ! -e $test_root/skipped ]] || return 0
	# A reader that stops early, as head does, is no fault of the writer's.
	[[ $BASHPID = "$$" || ! "$* " =~ ^((0|141)\ )+$ ]] || return 0
	note_failure "$place, from line ${BASH_LINENO[-2]}: status $1: $BASH_COMMAND"
}

# A subshell's standard error may go anywhere.
note_failure() {
	if [ $BASHPID = $$ ]; then echo "FAIL: $1" >&2; else echo "FAIL: $1" >>"$test_root/failed"; fi
}

on_exit() {
	local status=$? handler

	for handler in "${exit_handlers[@]}"; do
		"$handler" || status=1
	done
	if [ -e "$test_root/failed" ]; then
		cat "$test_root/failed" >&2
		status=1
	elif [[ $status = 0 && -e $test_root/skipped ]]; then
		status=77
	fi
	cd / || exit 99
	chmod -R u+rwx "$test_root"
	rm -rf "$test_root"
	exit $status
}

trap 'on_error $? "${PIPESTATUS[@]}"' ERR # unchecked: these are the checks
trap on_exit EXIT # unchecked: likewise
mkdir "$scratch"
chmod 755 "$test_root" "$scratch"
cd "$scratch" || exit 99

# at_exit FUNCTION: a trap of the test's own would replace ours.
at_exit() {
	exit_handlers+=("$1")
}

fail() {
	note_failure "$*"
	exit 1
}

# The test goes on without one of its parts. At best, it then counts as skipped.
skip_part() {
	echo "SKIP: $*" >&2
	: >"$test_root/skipped"
}

skip() {
	skip_part "$@"
	exit 77
}

# have PROGRAM: if not, the part of the test that needs it is skipped.
have() {
	command -v "$1" >/dev/null || { skip_part "$1 is not installed" && false; }
}

need() {
	local program

	for program; do
		have "$program" || exit 77
	done
}

# in_own_mounts [UNSHARE-OPTION...]: runs the whole test again, as root in a mount namespace.
in_own_mounts() {
	[ -z "${IN_OWN_MOUNTS:-}" ] || return 0
	unshare -rm "$@" true || skip "this user cannot make a mount namespace"
	IN_OWN_MOUNTS=1 unshare -rm "$@" bash "$test_script"
	exit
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
	local status=0

	grep -Eq -- "$2" "$1" || status=$?
	[ $status != 0 ] || fail "line ${BASH_LINENO[-2]}: /$2/ is in $1: $(head -c 2000 "$1")"
	[ $status = 1 ] || fail "line ${BASH_LINENO[-2]}: cannot look for /$2/ in $1"
}

# matching GREP-ARGUMENT...: grep, where finding nothing is no failure, but a missing file is.
matching() {
	grep "$@" || [ $? = 1 ]
}

# empty FILE: it exists, and has nothing in it.
empty() {
	[[ -f $1 && ! -s $1 ]] || fail "line ${BASH_LINENO[-2]}: $1 is not empty: $(head -c 2000 "$1" 2>&1)"
}

# exits STATUS COMMAND...: leaves the command's output in the files out and err.
exits() {
	local status=0

	"${@:2}" >out 2>err || status=$?
	[ "$status" = "$1" ] || fail "line ${BASH_LINENO[-2]}: ${*:2} exited $status, not $1: $(cat err)"
}

# refuses STATUS COMMAND...: it says why, and prints no result.
refuses() {
	exits "$@"
	[ -s err ] || fail "line ${BASH_LINENO[-2]}: ${*:2} does not say why it fails"
	empty out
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
