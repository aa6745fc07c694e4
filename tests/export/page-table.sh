# SPDX-License-Identifier: MIT
# The page's table sorts, searches and turns, with 100,000 functions, and nothing can be fetched.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

first_names() {
	texts td.name | head -"$1" | xargs
}

chain 100000 | profile_of_edges >large
hotorder export -i large --format html -o page.html
start_browser
open_page page.html
equal "$(texts h1)" 'prog ran 100,000 functions'
equal "$(texts '#shown') $(first_names 2)" '1–50 of 100,000 functions f099999 f000000'
is_true 'document.querySelectorAll("*").length < 1000'

click 'th.first button'
equal "$(first_names 2)" 'f000000 f000001'
press 'th.first button' "$ENTER"
equal "$(first_names 2) $(texts 'th[aria-sort=descending]')" 'f099999 f099998 First'
click 'th.source button'
equal "$(texts td.source | sed -n '9p;10p' | xargs)" 'prog.c:9 prog.c:10'
click '#next'
equal "$(texts '#shown') $(first_names 1)" '51–100 of 100,000 functions f000050'

press '#next' '/F0123 .c:1231'
equal "$(texts '#shown') $(first_names 1)" '1–10 of 10 matching functions f012309'
click '#next'
click 'th.name button'
click 'th.name button'
equal "$(texts '#shown') $(first_names 1)" '1–10 of 10 matching functions f012318'
press '#search' '*'
equal "$(texts '#shown')$(texts td)" 'No function matches'
press '#search' "$BACKSPACE"
equal "$(first_names 1)" f012318

# What was not recorded sorts last, and a column of nothing is left out.
chain 3 | profile_of_edges >counted
without_calls counted | sed 's/executable prog/virtual other/; s/^run 1/run 2/' >uncounted
hotorder export -i counted -i uncounted --format html -o page.html
open_page page.html
equal "$(texts td.calls | xargs)" '7 1 1 – – –'
click 'th.calls button'
equal "$(texts td.calls | xargs)" '1 1 7 – – –'
hotorder export -i uncounted --format html -o page.html
open_page page.html
equal "$(texts th | xargs)" 'Function Hits First Bytes Source'
equal "$(texts '#intervals-readout')" 'At the peak: 3 functions'
equal "$(evaluate 'performance.getEntriesByType("resource").length')$(console)" 0

equal "$(evaluate 'fetch("data:,").then(() => "fetched", () => "refused")')" refused
console >blocked
contains blocked "default-src 'none'"
