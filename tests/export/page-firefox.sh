# SPDX-License-Identifier: MIT
# Every test of the page passes in Firefox too.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

need firefox-esr geckodriver
for test in "$TOP_SRCDIR"/tests/export/{names,page-*}.sh; do
	[ "${test##*/}" != page-firefox.sh ] || continue
	echo "${test##*/}"
	PAGE_BROWSER=firefox bash "$test"
done
