# SPDX-License-Identifier: MIT
# Turning the table shows its first row, and searching leaves the search box where it is.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

search_level() {
	evaluate 'document.getElementById("search").getBoundingClientRect().top'
}

chain 120 | profile_of_edges >profile
hotorder export -i profile --format html -o page.html
start_browser
resize 1366 768
open_page page.html
for turn in next:51 next:101 previous:51; do
	evaluate 'scrollTo(0, document.body.scrollHeight)' >/dev/null
	click "#${turn%:*}"
	texts '#shown' >shown
	contains shown "^${turn#*:}–"
	in_view '#rows tr'
	in_view '#next'
done

level=$(search_level)
for key in f0001 1 9 x; do
	press '#search' $key
	equal "$(search_level)" "$level"
done
equal "$(texts '#shown')" 'No function matches'
