# SPDX-License-Identifier: MIT
# A search finds each name as the table prints it.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

chain 3 | profile_of_edges | sed "s/f000000/_ZN4llvm15allocate_bufferEmm/
	s/f000001/$(printf 'x%.0s' {1..310})/" >profile
hotorder export -i profile --format html -o page.html
start_browser
open_page page.html
texts td.name >printed
contains printed '^llvm::allocate_buffer\(\.\.\.\)$'
contains printed '^x+…$'
while read -r name; do
	open_page page.html
	press '#search' "$name"
	equal "$(texts td.name)" "$name"
done <printed
