# SPDX-License-Identifier: MIT
# Every command and option has its place in the manual.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need mandoc
mandoc -Tlint -Wwarning "$TOP_SRCDIR"/man/*.[1-8]
equal "$(hotorder --version | cut -d' ' -f1)" hotorder
for command in $(hotorder --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
	contains "$TOP_SRCDIR/man/hotorder.1" "hotorder.?-$command"
	equal "$(hotorder "$command" --version)" "$(hotorder --version)"
	for option in $(hotorder "$command" --help | sed -n 's/^  \(-., \)\?--\([a-z-]*\).*/\2/p'); do
		[[ $option = help || $option = version ]] ||
			grep -qF -- "\\-\\-${option//-/\\-}" "$TOP_SRCDIR/man/hotorder-$command.1" ||
			fail "hotorder-$command.1 lacks --$option"
	done
done
for variable in $(strings "$RUNTIME" | grep -oE '^HOTORDER_[A-Z_]+=' | tr -d =); do
	contains "$TOP_SRCDIR/man/libhotorder.7" "$variable"
done
