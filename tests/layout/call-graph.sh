# SPDX-License-Identifier: MIT
# callgraph puts each caller beside the function that it calls most.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

{
	echo 'volatile int sink;'
	for i in {1..6}; do
		echo "__attribute__((noinline)) void leaf_$i(void) { __asm__ volatile(\".fill 900, 1, 0x90\"); }
		__attribute__((noinline)) void loop_$i(void) { for (int i = 0; i < $i * 1000; i++) leaf_$i(); }"
	done
	echo "int main(void) { $(seq -f 'leaf_%g();' 6 | xargs) $(seq -f 'loop_%g();' 6 | xargs) }"
} >prog.c
instrument gcc prog.c -o prog
hotorder record -- ./prog
release gcc prog.c -o plain
for fit in --binary=plain --quiet; do
	pairs=$(hotorder order $fit --strategy callgraph --format msvc | grep -Eo '^(leaf|loop)_.' | cut -c6 | uniq)
	equal "$(wc -w <<<"$pairs")" 6
	hotorder order $fit --format lld-callgraph >graph
	contains graph '^loop_6 leaf_6 6000$'
done

# An edge weighs what was recorded, however many instructions make that call.
echo '__attribute__((noinline)) void leaf(void) { __asm__ volatile(""); }
int main(void) { for (volatile int i = 0; i < 1000; i++) { leaf(); leaf(); if (i) leaf(); } }' >sites.c
instrument gcc sites.c -o sites
hotorder record -- ./sites
release gcc sites.c -o sites
hotorder order --binary sites --format lld-callgraph -o graph
contains graph '^main leaf 2999$'
