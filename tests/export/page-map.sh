# SPDX-License-Identifier: MIT
# The page's map and charts have the figures of `order`, and the places that the linker then picks.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

# The colour of a map at a fraction of its width and height.
colour() {
	evaluate "((map, copy) => (copy.drawImage(map, -Math.round(map.width * $2), -Math.round(map.height * $3)),
		copy.getImageData(0, 0, 1, 1).data.join()))(
		document.getElementById('map-$1'), new OffscreenCanvas(1, 1).getContext('2d'))"
}

# same_as_order OPTION...
same_as_order() {
	exits 0 hotorder order --binary before -o order.ld "$@"
	hotorder export --format html --binary before -o page.html "$@"
	open_page page.html
	contains err "Predicted: $(texts '#footprint-0') before, $(texts '#footprint-1') after"
	# The pages' own chances add up to those.
	# shellcheck disable=SC2016 # jq's variable
	page_data page.html '.relinking | [(0, 1) as $side |
		([.pages[][$side + 1]] | add) - .footprints[$side].pages | fabs] | max <= 0.51' >agrees
	contains agrees true
}

record_spread_program 200
release gcc -c prog.c
gcc prog.o -o before -Wl,-Map,before.map
start_browser
same_as_order --strategy hits --link-map before.map
same_as_order
texts '#forecast' >forecast
contains forecast '^That holds for the training work only'
texts h1 >headline
contains headline '^Relinked, before would need [45][0-9]% fewer pages of code$'
figures="$(texts '#footprint-0 b') before, $(texts '#footprint-1 b' | cut -d' ' -f1) after"
equal "$(texts '#growth-readout')" "By the end: $figures"
gcc prog.o -o after -Wl,-T,order.ld
for side in 2:before 3:after; do
	page_data page.html ".relinking.code[] | select(.[0] | test(\"^busy\")) | \"\(.[0]) \(.[${side%:*}])\"" |
		sort >drawn
	nm -td "${side#*:}" | awk '$3 ~ /^busy/ { print $3, $1 + 0 }' | sort | join - drawn >both
	equal "$(awk '($2 - $3) ^ 2 < 256 ^ 2' both | wc -l)" 200
done

# Ordered code comes first, and the pages after it are not needed.
hot=$(colour 1 0.53 0.37) idle=$(colour 1 0.53 0.62)
equal "$hot $idle" '212,72,15,255 235,232,225,255'
press '#map-1' "$HOME_KEY$RIGHT$RIGHT"
texts '#map-summary, #map-functions' | paste -sd '' >readout
contains readout '^Page 0x[0-9a-f]+000 has [89] functions that ran.* comes from [2-6] pages\.busy_'
press '#map-1' "$END"
texts '#map-readout' >readout
contains readout 'has nothing that ran'
press '#growth' "$END"
equal "$(texts '#growth-readout')" "With 202 functions called: $figures"

prefer_dark
is_dark() {
	[ "$(colour 1 0.53 0.62)" = 41,39,36,255 ]
}
wait_until is_dark
resize 320 600
wait_until is_true 'document.getElementById("map-0").width < 320'
wait_until is_true 'document.documentElement.scrollWidth <= 320'

# Runs that differ, with several intervals, and with no counts.
cat >>prog.c <<'END'
#include <unistd.h>
__attribute__((destructor)) static void later(void) { usleep(50000); busy_7(); }
END
instrument gcc prog.c -o prog
hotorder record --interval 10 -- ./prog
hotorder record --interval 10 --append -- ./prog with cold
release gcc prog.c -o before
same_as_order
equal "$(texts option | wc -l)" 2
press '#intervals' "$END"
texts '#intervals-readout' >readout
contains readout '^At [0-9.]+ m?s: [2-5] pages before'
without_calls hotorder.data/profile >uncounted
same_as_order -i uncounted

sed 's/busy_/other_/g' prog.c | release gcc -xc - -o before
same_as_order --module prog
texts '#warnings' >warnings
contains warnings 'The profile is stale'
equal "$(console)" ''
