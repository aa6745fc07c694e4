# SPDX-License-Identifier: MIT
export_tests = \
	tests/export/callgrind.sh \
	tests/export/dot.sh \
	tests/export/inputs.sh \
	tests/export/names.sh \
	tests/export/output.sh \
	tests/export/page-access.sh \
	tests/export/page-commands.sh \
	tests/export/page-firefox.sh \
	tests/export/page-intervals.sh \
	tests/export/page-keyboard.sh \
	tests/export/page-large.sh \
	tests/export/page-list.sh \
	tests/export/page-map.sh \
	tests/export/page-memory.sh \
	tests/export/page-screens.sh \
	tests/export/page-scrolling.sh \
	tests/export/page-search.sh \
	tests/export/page-table.sh \
	tests/export/page-words.sh
EXTRA_DIST += tests/export/browser.bash tests/export/common.bash
