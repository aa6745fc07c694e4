# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# What the tests of exports share.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

# Makes a profile of one run from lines "CALLER CALLEE COUNT" on standard input, with the
# functions numbered from 0. A caller of -1 is not instrumented.
profile_of_edges() {
	awk '{ calls[$2] += $3; if ($2 >= count) count = $2 + 1 }
		$1 >= 0 { edge[edges++] = $0 }
		END {
			print "hotorder profile 1\nruns 1\ntime 0 0\nmodule executable prog"
			for (i = 0; i < count; i++)
				printf "function %d %d 1 %d 0 0 64 global prog.c %d f%06d\n", i, calls[i], i + 1, i + 1, i
			for (i = 0; i < edges; i++)
				print "call", edge[i]
			printf "run 1 1 0 1000 1\norder"
			for (i = 0; i < count; i++)
				printf " %d", i
			printf "\nset 0 1 0-%d\nend 1 %d %d 1 1\n", count - 1, count, edges
		}'
}

# chain COUNT: the edges of functions that each call the next, the last of them 7 times.
chain() {
	seq 0 $(($1 - 1)) | awk -v last=$(($1 - 1)) '{ print $1 - 1, $1, $1 == last ? 7 : 1 }'
}

# Prints the profile as a recording of first calls and hits alone would have it.
without_calls() {
	awk '$1 == "function" { $3 = "-" } $1 == "call" { next } $1 == "end" { $4 = 0 }
		{ sub(/^seen hooks/, "seen jumps"); print }' "$1"
}

# annotated FILE [OPTION...]: prints "COST FILE:FUNCTION" as callgrind_annotate reads them.
annotated() {
	callgrind_annotate --auto=no --threshold=100 --show-percs=no "${@:2}" "$1" >annotation 2>complaints
	equal "$(cat complaints)" ''
	sed -n '/file:function/,$ { s/^ *\([0-9,]\+\) \+\(.*\) \[[^[]*\]$/\1 \2/; T; :a; s/^\([0-9]*\),/\1/; ta; p }' \
		annotation
}
