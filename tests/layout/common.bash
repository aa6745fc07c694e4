# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# What the tests of fitting and linking share.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

# write_functions COUNT: prints busy_1, cold_1, busy_2, ... of about 500 bytes each, a function
# run_hot() that calls the busy ones, and tables. (gold would sort a function called hot_1.)
write_functions() {
	local i

	echo 'volatile int sink;'
	for ((i = 1; i <= $1; i++)); do
		printf '__attribute__((noinline)) void %s(void) { sink = %d; __asm__ volatile(".fill 500, 1, 0x90"); }\n' \
			"busy_$i" "$i" "cold_$i" "-$i"
	done
	# gcc would otherwise emit each kind together.
	echo "void (*volatile all[])(void) = { $(seq "$1" | sed 's/.*/busy_&, cold_&,/' | xargs) };"
	echo "void (*volatile cold_table[])(void) = { $(seq -f 'cold_%g,' "$1" | xargs) };"
	echo "__attribute__((noinline)) void run_hot(void) { $(seq "$1" -1 1 |
		sed 's/.*/busy_&(); if (!sink) cold_&();/' | xargs) }"
}

# record_spread_program COUNT: writes prog.c, builds it as ./prog and records it.
record_spread_program() {
	write_functions "$1" >prog.c
	echo 'int main(int argc, char **argv) { run_hot(); if (argc > 1) cold_table[argc](); }' >>prog.c
	instrument gcc prog.c -o prog
	hotorder record -- ./prog
}

# release COMPILER ARGUMENT...
release() {
	"$1" -O2 -g -ffunction-sections "${@:2}"
}

# The hot and cold functions of a binary in address order, without what compilers add to names.
layout_of() {
	in_address_order "$1" '(busy|cold)_[0-9]+(\\..*)?' | sed -E 's/\.[^ ]*//g'
}

# hot_first BINARY [COUNT]: its hot functions lie in the order of their calls, before any cold one.
hot_first() {
	equal "$(layout_of "$1" | sed 's/ cold.*//')" "$(seq -f 'busy_%g' "${2:-20}" -1 1 | xargs)"
}

# listed ORDER-OPTION...: the functions that a fit says have run, sorted.
listed() {
	hotorder order --quiet --format msvc "$@" | cut -d' ' -f1 | sort | xargs
}

# measured FIELD COMMAND...: that figure of the main executable.
measured() {
	hotorder measure --format json -o measured.json -- "${@:2}" >/dev/null
	jq ".modules[0].$1" measured.json
}

need_measure() {
	[ "$(uname -m)" = x86_64 ] || skip 'measure needs x86-64'
	hotorder measure -o /dev/null -- true 2>err || { contains err ptrace && skip "$(cat err)"; }
}
