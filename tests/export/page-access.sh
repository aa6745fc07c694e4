# SPDX-License-Identifier: MIT
# Controls have names, headings and ids are in order, and text has WCAG's contrast of 4.5 to 1.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

read -r -d '' find_faults <<'END' || true # unchecked: read fails at the end of its input
(() => {
	const all = selector => [...document.querySelectorAll(selector)];
	const shown = selector => all(selector).filter(element => element.checkVisibility());
	const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(part => part / 255)
		.map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
		.reduce((sum, part, i) => sum + part * [0.2126, 0.7152, 0.0722][i], 0.05);
	const background = element => (colour => colour === 'rgba(0, 0, 0, 0)' ?
		background(element.parentElement) : colour)(getComputedStyle(element).backgroundColor);
	const contrast = element => {
		const { color, fill } = getComputedStyle(element);
		const ratio = luminance(element instanceof SVGElement ? fill : color) / luminance(background(element));

		return Math.max(ratio, 1 / ratio);
	};
	const hasText = element => [...element.childNodes].some(node => node.data?.trim());
	const level = heading => Number(heading?.tagName[1] ?? 0);
	const faults = {
		faint: shown('main *').filter(element => hasText(element) && contrast(element) < 4.5),
		skips: shown('h1, h2, h3, h4').filter((heading, i, list) => level(heading) > level(list[i - 1]) + 1),
		empty: shown('h1, h2, h3, th').filter(element => !element.textContent),
		twice: all('[id]').filter(element => document.getElementById(element.id) !== element),
		wide: document.documentElement.scrollWidth > innerWidth ? [document.body] : [],
	};

	return Object.entries(faults).flatMap(([fault, elements]) =>
		elements.map(element => `${fault} ${element.id || element.tagName}`)).join('\n');
})()
END

# The browser's own name for each control, as a screen reader would get it.
check_names() {
	local id

	evaluate '[...document.querySelectorAll("button, input, select, [tabindex=\"0\"]")]
		.filter(element => element.checkVisibility())' | jq -r '.[][]' >controls
	contains controls .
	while read -r id; do
		driver "element/$id/computedlabel" >label
		contains label '[[:alpha:]]'
	done <controls
}

check_pages() {
	open_page plain.html
	equal "$(evaluate "$find_faults")" ''
	open_page mapped.html
	press '#map-1' "$HOME_KEY$RIGHT$RIGHT"
	wait_until in_view '#map-functions button'
	equal "$(evaluate "$find_faults")" ''
}

record_spread_program 200
hotorder record --append -- ./prog with cold
echo 'void filler(void) { __asm__(".fill 2 << 20, 1, 0x90"); }' >filler.c
release gcc prog.c filler.c -o before
hotorder export --format html -o plain.html
hotorder export --format html --binary before -o mapped.html
start_browser
check_pages
check_names
prefer_dark
resize 320 600
check_pages

# The check itself can fail.
evaluate 'document.getElementById("lead").style.color = "#444"' >/dev/null
equal "$(evaluate "$find_faults")" 'faint lead'
