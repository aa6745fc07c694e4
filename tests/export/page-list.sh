# SPDX-License-Identifier: MIT
# The map lists all of a page's functions, and each leads to its row.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

long=with_a_name_that_is_longer_than_forty_eight_characters
record_spread_program 200
sed -i "s/busy_[0-9]*/&_$long/g" prog.c
instrument gcc prog.c -o prog
hotorder record -- ./prog
release gcc prog.c -o before
hotorder export --format html --binary before -o page.html
start_browser
open_page page.html

point_at '#map-1' 0.53 0.37
texts '#map-functions button' >listed
total=$(grep -cx "busy_[0-9]*_$long" listed)
texts '#map-summary' >summary
contains summary "has $total functions that ran"
contains summary 'has [89] functions'

# After a click, the pointer may cross other pages.
click_there
point_at '#map-1' 0.53 0.62
equal "$(texts '#map-functions button')" "$(cat listed)"
press '#search' 'hides every row'
for i in $(seq "$total"); do
	evaluate 'scrollTo(0, 0)' >/dev/null
	wait_until is_true 'getComputedStyle(document.getElementById("map-readout")).visibility === "visible"'
	click "#map-functions li:nth-child($i) button"
	equal "$(texts 'tr:focus td.name')" "$(sed -n "${i}p" listed)"
	wait_until in_view 'tr:focus'
done

point_at '#map-1' 0.53 0.37
click '#map-close'
equal "$(count '#map-readout[hidden]')" 1
point_at '#map-1' 0.53 0.62
texts '#map-summary' >summary
contains summary 'has nothing that ran'
equal "$(console)" ''
