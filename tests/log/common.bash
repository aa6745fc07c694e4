# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# What the tests of logs share.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"
ulimit -Sc 0

# nested [LOG-OPTION...]: the log with names alone.
nested() {
	hotorder log "$@" | sed 's/, id=[0-9]*, call count = [0-9]*$//'
}

# Adds up the numbers of the lines that say that calls were lost, or cut.
sum_of() {
	awk -v what="$1" '$1 == "#" && $4 == what { sum += $2 } END { printf "%d", sum }' "$2"
}

# Builds ./rounds. `rounds N [SIGNAL]` calls step N times, which calls leaf twice; then it calls
# last, which calls leaf and raises the signal. That is 3 N + 4 calls.
rounds_program() {
	cat >rounds.c <<-'END'
		#include <signal.h>
		#include <stdlib.h>
		#define APART __attribute__((noinline))
		APART void leaf(void) { __asm__ volatile(""); }
		APART void step(void) { leaf(); leaf(); }
		APART void last(int signal) { leaf(); raise(signal); }
		APART void run(long n, int signal) { while (n--) step(); last(signal); }
		int main(int argc, char **argv) { run(atol(argv[1]), argc > 2 ? atoi(argv[2]) : 0); }
	END
	instrument gcc -fno-ipa-icf -D__NO_INLINE__ -fno-inline rounds.c -o rounds "$@"
}

turns_program() {
	instrument gcc -D_GNU_SOURCE -pthread "$TOP_SRCDIR/tests/log/programs/turns.c" -o turns "$@"
}

# check_rounds FILE N: every call of that program is in the log or accounted for, in its place, and
# every line has the right depth and count.
check_rounds() {
	awk -v rounds="$2" '
		function expect(line) { if ($0 != line) { print "line " NR ": " $0 ", not " line; exit 1 } }
		/^# [0-9]+ calls? (lost|cut) here/ { at += $2; next }
		/^#/ || / : call count/ { next }
		{
			round = int((at - 2) / 3)
			place = (at - 2) % 3
			if (at == 0) expect("main, id=1, call count = 1")
			else if (at == 1) expect("  run, id=2, call count = 1")
			else if (round == rounds && !place) expect("    last, id=5, call count = 1")
			else if (!place) expect("    step, id=3, call count = " round + 1)
			else expect("      leaf, id=4, call count = " 2 * round + place)
			last = ++at
		}
		END { if (last != 3 * rounds + 4) { print "it ends at call " last; exit 1 } }' "$1"
}
