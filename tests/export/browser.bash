# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Drives headless Chromium through WebDriver, with real clicks and keys.
# shellcheck source=tests/export/common.bash
. "$TOP_SRCDIR/tests/export/common.bash"

need chromium chromedriver curl

# WebDriver's codes for keys.
# shellcheck disable=SC2034
ENTER=$'\ue007' END=$'\ue010' HOME_KEY=$'\ue011' LEFT=$'\ue012' RIGHT=$'\ue014'
# shellcheck disable=SC2034
BACKSPACE=$'\ue003' TAB=$'\ue004' ESCAPE=$'\ue00c'

# driver PATH JSON: prints the value of the answer.
driver() {
	curl --silent --show-error --noproxy '*' --max-time 120 --json "$2" "$driver_url/$1" |
		jq -r '.value | if type == "object" and .error then error(.message) else . end'
}

stop_browser() {
	# unchecked: the browser may not have started
	curl --silent --noproxy '*' --max-time 20 -X DELETE "$driver_url" >/dev/null || true
	kill "$driver_pid"
	wait "$driver_pid" || true
}

start_browser() {
	local session flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update --disable-dev-shm-usage
		'--window-size=1280,900' "--user-data-dir=$scratch/browser")

	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	HOME=$scratch chromedriver --port=0 >driver.out 2>&1 &
	driver_pid=$! driver_url=''
	at_exit stop_browser
	wait_until grep -qs 'successfully on port' driver.out
	driver_url=http://127.0.0.1:$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' driver.out)
	session=$(driver session "$(jq -n --arg binary "$(command -v chromium)" '{capabilities: {alwaysMatch: {
		"goog:chromeOptions": {$binary, args: $ARGS.positional},
		"goog:loggingPrefs": {browser: "ALL"}}}}' --args -- "${flags[@]}")" | jq -r .sessionId)
	driver_url+=/session/$session
}

# open_page FILE
open_page() {
	driver url "$(jq -n --arg url "file://$PWD/$1" '{$url}')" >/dev/null
}

# evaluate EXPRESSION: waits for it if it is a promise.
evaluate() {
	driver execute/sync "$(jq -n --arg script "return $1" '{$script, args: []}')"
}

# is_true EXPRESSION
is_true() {
	[ "$(evaluate "$1")" = true ]
}

# texts SELECTOR: the text of each element, one to a line.
texts() {
	evaluate "[...document.querySelectorAll('$1')].map(element => element.textContent).join('\n')"
}

# count SELECTOR
count() {
	evaluate "document.querySelectorAll('$1').length"
}

element() {
	driver element "$(jq -n --arg value "$1" '{using: "css selector", $value}')" | jq -r '.[]'
}

# click SELECTOR
click() {
	driver "element/$(element "$1")/click" '{}' >/dev/null
}

# press SELECTOR KEYS
press() {
	driver "element/$(element "$1")/value" "$(jq -n --arg text "$2" '{$text}')" >/dev/null
}

# use_mouse ACTION...: each is in JSON.
use_mouse() {
	driver actions "$(jq -n '{actions: [{type: "pointer", id: "mouse", actions: $ARGS.positional}]}' \
		--jsonargs "$@")" >/dev/null
}

# point_at SELECTOR X Y: at those fractions of its width and height, scrolling no more than it must.
point_at() {
	use_mouse "$(evaluate "(element => {
		const y = () => (box => box.top + box.height * $3)(element.getBoundingClientRect());
		const { left, width } = element.getBoundingClientRect();

		scrollBy(0, y() - Math.max(10, Math.min(y(), innerHeight - 10)));
		return { type: 'pointerMove', x: Math.round(left + width * $2), y: Math.round(y()) };
	})(document.querySelector('$1'))")"
}

click_there() {
	use_mouse '{"type": "pointerDown", "button": 0}' '{"type": "pointerUp", "button": 0}'
}

# in_view SELECTOR: all of its height is on the screen, and nothing covers its middle.
in_view() {
	is_true "(element => (({ top, bottom, left, right }) => top >= 0 && bottom <= innerHeight &&
		element.contains(document.elementFromPoint(Math.min((left + right) / 2, innerWidth / 2 + left / 2),
			(top + bottom) / 2)))(element.getBoundingClientRect()))(document.querySelector('$1'))"
}

# resize WIDTH HEIGHT
resize() {
	emulate setDeviceMetricsOverride "{\"width\": $1, \"height\": $2, \"deviceScaleFactor\": 1, \"mobile\": false}"
}

# emulate DEVTOOLS-METHOD JSON
emulate() {
	driver goog/cdp/execute "{\"cmd\": \"Emulation.$1\", \"params\": $2}" >/dev/null
}

# The console has every error of a script, and everything that the policy blocked.
console() {
	driver se/log '{"type": "browser"}' | jq -r '.[].message'
}

# page_data FILE FILTER: runs jq on the JSON in a page.
page_data() {
	sed -n '/^<script id="data"/,/<\/script>/ { s/<[^>]*>//g; p }' "$1" | jq -r "$2"
}
