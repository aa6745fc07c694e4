# SPDX-License-Identifier: MIT
# Graphviz draws the call graph, which is pruned, stays in one piece and says what it lacks.
# shellcheck source=tests/export/common.bash
. "$TOP_SRCDIR/tests/export/common.bash"

need dot gc

# The edges that Graphviz reads: "CALLER>CALLEE:STYLE", by number in the profile.
edges() {
	hotorder export --format dot "$@" | dot -Tplain | awk '$1 == "edge" { print $2 ">" $3 ":" $(NF - 1) }' |
		tr -d f | sort | xargs
}

simple_program
hotorder record -- ./prog 1234
exits 0 hotorder export --format dot
equal "$(cat err)" ''
dot -Tsvg out >calls.svg
contains calls.svg '>work<'
contains calls.svg '>1,234 calls, 99\.9%<'

many_program
hotorder record -- ./many
exits 0 hotorder export --format dot
contains err 'drew 40 of 4,099 functions and [0-9]+ of [0-9,]+ edges; --nodes'
contains out 'label="40 of 4,099 functions'
equal "$(gc -nc out | awk '{ print $1, $2 }')" '40 1'
exits 0 hotorder export --format dot --nodes 0 --edges 0
equal "$(gc -ne out | awk '{ print $1, $2 }')$(cat err)" "4099 $(query 'map(.callees | length) | add')"

# 0 calls 4 through 1, 2 and 3, which each have a smaller share than 4.
printf '%s\n' '-1 0 1' '0 1 1' '0 2 1' '0 3 1' '1 4 50' '2 4 40' '3 4 30' '4 4 5' | profile_of_edges >fan
equal "$(edges -i fan --nodes 2)" '0>4:dashed 4>4:solid'
equal "$(edges -i fan --edges 5)" '0>1:solid 0>2:solid 0>3:solid 1>4:solid 2>4:solid'
equal "$(edges -i fan --edges 1)" '0>1:solid 0>2:solid 0>3:solid 1>4:solid'

# 1 and 2 mostly call each other, so nothing tells which of 3 and 4 is behind that.
printf '%s\n' '-1 0 1' '0 3 1' '0 4 1' '3 1 1' '4 2 1' '1 2 900' '2 1 900' | profile_of_edges >cycle
equal "$(edges -i cycle --nodes 2)" '1>2:solid 2>1:solid'
exits 0 hotorder export -i cycle --format dot
lacks out %
exits 0 hotorder export -i cycle --format callgrind
contains out '^desc: Warning: .* far off'
contains err 'far off'
