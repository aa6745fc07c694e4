# SPDX-License-Identifier: MIT
# Exports add up their inputs, say what to record when counts are missing, and refuse bad usage.
# shellcheck source=tests/export/common.bash
. "$TOP_SRCDIR/tests/export/common.bash"

need callgrind_annotate dot
simple_program
hotorder record -- ./prog 5
hotorder export -i hotorder.data -i hotorder.data/profile --format callgrind -o calls
equal "$(annotated calls | head -2 | xargs)" '10 prog.c:work 2 prog.c:main'

without_calls hotorder.data/profile >uncounted
for format in callgrind dot; do
	exits 1 hotorder export -i uncounted --format $format -o never
	contains err 'needs call counts.*-finstrument-functions'
	[ ! -e never ]
done
exits 0 hotorder report -i uncounted --callers
contains err 'no call edges'

# A virtual module with no files or sizes, beside one with no counts.
awk '$1 == "module" { $2 = "virtual"; $3 = "script" } $1 == "function" { $8 = 0; $10 = "-"; $11 = 0 }
	$1 != "build" { print }' hotorder.data/profile >virtual
hotorder export -i uncounted -i virtual --format callgrind -o calls
equal "$(annotated calls | head -2 | xargs)" '5 ???:work 1 ???:main'
hotorder export -i uncounted -i virtual --format dot | dot -Tsvg >calls.svg
contains calls.svg '>script<'
contains calls.svg '>not counted'

# Counts at their limit, and functions that were only seen calling others.
awk '$1 == "function" { $3 = "18446744073709551614" } $1 == "call" { $4 = "18446744073709551614" }
	{ print }' hotorder.data/profile >huge
awk '$1 == "function" && $12 == "main" { $3 = $4 = "-" } { print }' hotorder.data/profile >caller
for profile in huge caller; do
	hotorder export -i $profile --format callgrind -o calls
	equal "$(annotated calls | grep -c prog.c)" 2
	hotorder export -i $profile --format dot | dot -Tplain >drawn
	equal "$(grep -c ^edge drawn)" 1
	hotorder export -i $profile --format html --binary prog -o page.html
	contains page.html '^\["work",'
done

for arguments in '' '--format xml' '--format dot --binary prog' '--format html --nodes 3' \
	'--format dot --edges many' '--format html --link-map map' '--format html --strategy hits' \
	'--format html --binary prog --strategy best' '--format dot extra'; do
	# shellcheck disable=SC2086 # several arguments
	refuses 2 hotorder export $arguments
done
exits 1 hotorder export --format html --binary prog.c
contains err prog.c
