# SPDX-License-Identifier: MIT
# The manual and --help have the same commands and options, and every page is installed.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need mandoc
mandoc -Tlint -Wwarning "$TOP_SRCDIR"/man/*.[1-8]
equal "$(hotorder --version | cut -d' ' -f1)" hotorder
for page in "$TOP_SRCDIR"/man/*.[1-8]; do
	contains "$TOP_BUILDDIR/Makefile" "man/${page##*/}"
done

# same_options PAGE COMMAND...: the page lists no option that is gone, and lacks none.
same_options() {
	local page=$TOP_SRCDIR/man/$1.1 option

	equal "$("${@:2}" --version)" "$(hotorder --version)"
	contains "$page" '^\.SH EXAMPLES'
	"${@:2}" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' >options
	sed 's/\\-/-/g' "$page" >text
	while read -r option; do
		[[ $option = --help || $option = --version ]] || contains text "$option([^a-z-]|\$)"
	done <options
	sed -n '/^\.SH OPTIONS/,/^\.SH/{/^\.TP/{n;p}}' text | grep -oE -- '--[a-z-]+' |
		while read -r option; do contains options "^$option\$"; done
}

commands=$(hotorder --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
[ -n "$commands" ]
for command in $commands; do
	contains "$TOP_SRCDIR/man/hotorder.1" "hotorder.?-$command"
	same_options "hotorder-$command" hotorder "$command"
done
same_options hotorder-link hotorder-link
same_options hotorder-train hotorder-train
causes=$(grep -oE '"[a-z]+(-[a-z]+)+",' "$TOP_SRCDIR/tools/fit/judgement.c" | tr -d '",')
[ -n "$causes" ]
for cause in $causes; do
	contains "$TOP_SRCDIR/man/hotorder-verify.1" "^\.B ${cause//-/.-}\$"
done
for variable in $(strings "$RUNTIME" | grep -oE '^HOTORDER_[A-Z_]+=' | tr -d =); do
	contains "$TOP_SRCDIR/man/libhotorder.7" "$variable"
done
for function in $(nm -D --defined-only "$RUNTIME" | grep -o 'hotorder_.*' |
	sed 's/hotorder_enumerator//'); do
	contains "$TOP_SRCDIR/man/hotorder-api.3" "$function"
done
