# SPDX-License-Identifier: MIT
# On any screen, the list of a page's functions is in view, beside the page, and outlasts scrolling.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

record_spread_program 200
release gcc prog.c -o before
hotorder export --format html --binary before -o page.html
start_browser
for size in '1366 768' '683 768' '360 640'; do
	# shellcheck disable=SC2086 # two words
	resize $size
	open_page page.html
	for map in '#map-0' '#map-1'; do
		point_at "$map" 0.53 0.37
		wait_until in_view '#map-readout'
		in_view '#map-functions li'
		# It would reach the list, if that were over the page.
		click_there
		equal "$(count "$map:focus")" 1
		click '#map-close'
	done
	point_at '#map-0' 0.53 0.37
	listed=$(texts '#map-functions li')
	use_mouse '{"type": "pointerMove", "x": 2, "y": 300}'
	evaluate 'scrollBy(0, 150)' >/dev/null
	in_view '#map-readout'
	equal "$(texts '#map-functions li')" "$listed"
done

# It does not follow the reader to the table.
evaluate 'scrollTo(0, document.body.scrollHeight)' >/dev/null
wait_until is_true 'getComputedStyle(document.getElementById("map-readout")).visibility === "hidden"'
equal "$(console)" ''
