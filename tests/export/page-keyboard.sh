# SPDX-License-Identifier: MIT
# The keyboard alone reaches and works all of the page, and the focus is always in view.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

focused() {
	evaluate 'document.activeElement.id || document.activeElement.textContent'
}

record_spread_program 200
echo 'void filler(void) { __asm__(".fill 2 << 20, 1, 0x90"); }' >filler.c
release gcc prog.c filler.c -o before
hotorder export --format html --binary before -o page.html
start_browser
resize 1366 768
open_page page.html

# tab_to ID-OR-TEXT...: those are the next stops.
tab_to() {
	local stop

	for stop; do
		type_keys "$TAB"
		equal "$(focused)" "$stop"
		is_true '(box => box.bottom > 0 && box.top < innerHeight)(document.activeElement.getBoundingClientRect())'
		is_true 'getComputedStyle(document.activeElement).outlineStyle === "solid"'
	done
}

tab_to zoom-out zoom-in
type_keys "$ENTER"
equal "$(count .zoomed)" 2
tab_to map-0
type_keys "$RIGHT$RIGHT$ENTER"
name=$(texts '#map-functions button' | head -1)
equal "$(focused)" "$name"
type_keys "$ESCAPE"
equal "$(focused) $(count '#map-readout[hidden]')" 'map-0 1'
tab_to map-1
type_keys "$ESCAPE"
tab_to growth intervals search Function Calls Hits First
type_keys "$ENTER"
equal "$(texts td.name | head -1)" main
tab_to Bytes 'In the release' Source previous next
type_keys "$ENTER"
equal "$(texts td.first | head -1)" 51
in_view '#next:focus'
type_keys /run_hot
equal "$(focused) $(texts td.name)" 'search run_hot'

press '#map-0' "$HOME_KEY$RIGHT$RIGHT"
wait_until in_view '#map-readout'
type_keys "$ENTER$ENTER"
equal "$(texts 'tr:focus td.name')" "$name"
equal "$(console)" ''
