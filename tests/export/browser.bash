# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Drives headless Chromium through WebDriver, with real clicks and keys; or Firefox, if
# PAGE_BROWSER is firefox.
# shellcheck source=tests/export/common.bash
. "$TOP_SRCDIR/tests/export/common.bash"

browser=${PAGE_BROWSER:-chromium}
need curl

# WebDriver's codes for keys.
# shellcheck disable=SC2034
ENTER=$'\ue007' END=$'\ue010' HOME_KEY=$'\ue011' LEFT=$'\ue012' RIGHT=$'\ue014'
# shellcheck disable=SC2034
BACKSPACE=$'\ue003' TAB=$'\ue004' ESCAPE=$'\ue00c'

# driver PATH [JSON]: prints the value of the answer.
driver() {
	curl --silent --show-error --noproxy '*' --max-time 120 ${2:+--json "$2"} "$driver_url/$1" |
		jq -r '.value | if type == "object" and .error then error(.message) else . end'
}

stop_browser() {
	# unchecked: the browser may not have started
	curl --silent --noproxy '*' --max-time 20 -X DELETE "$driver_url" >/dev/null || true
	kill "$driver_pid"
	wait "$driver_pid" || true
}

# start_driver WORDS-BEFORE-ITS-PORT COMMAND...
start_driver() {
	HOME=$scratch TMPDIR=$scratch "${@:2}" >driver.out 2>&1 &
	driver_pid=$! driver_url=''
	at_exit stop_browser
	wait_until grep -qs "$1" driver.out
	driver_url=http://127.0.0.1:$(sed -n "s/.*$1\([0-9]*\).*/\1/p" driver.out)
}

# start_session CAPABILITIES
start_session() {
	driver_url+=/session/$(driver session "{\"capabilities\": {\"alwaysMatch\": $1}}" | jq -r .sessionId)
}

start_chromium() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update --disable-dev-shm-usage
		'--window-size=1280,900' "--user-data-dir=$scratch/browser")

	need chromium chromedriver
	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	start_driver 'successfully on port ' chromedriver --port=0
	start_session "$(jq -n --arg binary "$(command -v chromium)" '{
		"goog:chromeOptions": {$binary, args: $ARGS.positional},
		"goog:loggingPrefs": {browser: "ALL"}}' --args -- "${flags[@]}")"
}

# With no proxy and no DNS, it cannot call home.
start_firefox() {
	need firefox-esr geckodriver
	start_driver 'Listening on 127.0.0.1:' geckodriver --port 0 --websocket-port 0 --allow-system-access
	start_session "$(jq -n --arg binary "$(command -v firefox-esr)" '{"moz:firefoxOptions": {
		$binary, args: ["--headless", "--width=1280", "--height=900"],
		prefs: {"network.proxy.type": 0, "network.dns.disabled": true, "network.trr.mode": 5,
			"general.smoothScroll": false}}}')"
}

start_browser() {
	"start_$browser"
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

# type_keys KEYS: to whatever has the focus.
type_keys() {
	driver actions "$(jq -n --arg keys "$1" '{actions: [{type: "key", id: "keyboard",
		actions: [($keys / "")[] | {type: ("keyDown", "keyUp"), value: .}]}]}')" >/dev/null
}

# use_mouse ACTION...: each is in JSON.
use_mouse() {
	driver actions "$(jq -n '{actions: [{type: "pointer", id: "mouse", actions: $ARGS.positional}]}' \
		--jsonargs "$@")" >/dev/null
}

# point_at SELECTOR X Y: at those fractions of its width and height, scrolling no more than it must.
point_at() {
	# Firefox drops a move to where the last one ended, even if a click has come between.
	use_mouse '{"type": "pointerMove", "x": 0, "y": 0, "duration": 0}' "$(evaluate "(element => {
		const y = () => (box => box.top + box.height * $3)(element.getBoundingClientRect());
		const { left, width } = element.getBoundingClientRect();

		scrollBy(0, y() - Math.max(10, Math.min(y(), innerHeight - 10)));
		return { type: 'pointerMove', duration: 0, x: Math.round(left + width * $2), y: Math.round(y()) };
	})(document.querySelector('$1'))")"
}

click_there() {
	use_mouse '{"type": "pointerDown", "button": 0}' '{"type": "pointerUp", "button": 0}'
}

# in_view SELECTOR: all of its height is on the screen, and nothing covers its middle.
in_view() {
	is_true "(element => (({ top, bottom, left, right }) => top > -1 && bottom < innerHeight + 1 &&
		element.contains(document.elementFromPoint(Math.min((left + right) / 2, innerWidth / 2 + left / 2),
			(top + bottom) / 2)))(element.getBoundingClientRect()))(document.querySelector('$1'))"
}

# emulate DEVTOOLS-METHOD JSON
emulate() {
	driver goog/cdp/execute "{\"cmd\": \"Emulation.$1\", \"params\": $2}" >/dev/null
}

# in_firefox STATEMENTS: runs them in the browser's own window, for what WebDriver lacks.
in_firefox() {
	driver moz/context '{"context": "chrome"}' >/dev/null
	evaluate "(() => { $1 })()"
	driver moz/context '{"context": "content"}' >/dev/null
}

# resize WIDTH HEIGHT: of the page, which may be narrower than a window can be.
resize() {
	if [ "$browser" = firefox ]; then
		in_firefox "gBrowser.selectedBrowser.style.cssText =
			'min-width: $1px; max-width: $1px; min-height: $2px; max-height: $2px'" >/dev/null
	else
		emulate setDeviceMetricsOverride "{\"width\": $1, \"height\": $2, \"deviceScaleFactor\": 1, \"mobile\": false}"
	fi
	wait_until is_true "innerWidth === $1 && innerHeight === $2"
}

prefer_dark() {
	if [ "$browser" = firefox ]; then
		in_firefox "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', 0)" >/dev/null
	else
		emulate setEmulatedMedia '{"features": [{"name": "prefers-color-scheme", "value": "dark"}]}'
	fi
	wait_until is_true 'matchMedia("(prefers-color-scheme: dark)").matches'
}

# The console has every error of a script, and everything that the policy blocked.
console() {
	if [ "$browser" = firefox ]; then
		in_firefox "return Services.console.getMessageArray().map(({ message }) => message)
			.filter(message => message.includes('file://')).join('\n')"
	else
		driver se/log '{"type": "browser"}' | jq -r '.[].message'
	fi
}

# page_data FILE FILTER: runs jq on the JSON in a page.
page_data() {
	sed -n '/^<script id="data"/,/<\/script>/ { s/<[^>]*>//g; p }' "$1" | jq -r "$2"
}
