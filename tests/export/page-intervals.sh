# SPDX-License-Identifier: MIT
# The chart of intervals draws what the profile knows, and tells the unknown from the idle.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

# open_run INTERVALS SET...: a run with intervals of 100 ms. A set is "FIRST COUNT MEMBERS".
open_run() {
	{
		chain 3 | profile_of_edges | sed "s/^run .*/run 1 1 0 100 $1/; /^set/,\$d"
		printf 'set %s\n' "${@:2}"
		echo "end 1 3 2 1 $(($# - 1))"
	} >profile
	hotorder export -i profile --format html -o page.html
	open_page page.html
}

# readouts COUNT: what the chart says of its first stretches.
readouts() {
	local key=$HOME_KEY

	for _ in $(seq "$1"); do
		press '#intervals' "$key"
		texts '#intervals-readout'
		key=$RIGHT
	done
}

start_browser
# Two phases of 0.5 s take turns, three times.
open_run 31 '0 1 0-2' '1 15 0-1' '5 15 2'
equal "$(readouts 5)" 'At 0 s: 3 functions
At 0.1 s, and in 14 more like it: 2 functions
From 0.2 s to 0.5 s: not known
At 0.5 s, and in 14 more like it: 1 function
From 0.6 s to 3.1 s: not known'
equal "$(count '#intervals .after') $(count '#intervals .unknown')" '3 2'
equal "$(evaluate 'getComputedStyle(document.querySelector("rect.unknown")).fill')" 'url("#hatching")'
equal "$(count '#unknown-key:not([hidden])')" 1
equal "$(texts '#intervals text' | grep -Eo ' m?s$' | uniq)" ' s'
point_at '#intervals' 0.35 0.5
equal "$(texts '#intervals-readout')" 'From 0.6 s to 3.1 s: not known'

# With no repeats, a gap is a pause.
open_run 3 '0 1 0-2' '1 1 0-1' '5 1 2'
equal "$(readouts 3 | tail -1)" 'From 200 ms to 500 ms: no calls'
equal "$(count '#intervals .unknown, #unknown-key:not([hidden])')" 0

# A sample says nothing of the time around it.
open_run 1000 '3 1 0-2' '500 999 2'
equal "$(readouts 1)" 'From 0 s to 0.3 s: not known'
equal "$(count '#intervals .after') $(count '#intervals .unknown')" '2 3'
equal "$(console)" ''
