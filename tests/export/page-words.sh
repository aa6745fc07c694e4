# SPDX-License-Identifier: MIT
# The page explains its terms, starts with a telling order, and never rounds something to nothing.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

# sorted_by AWK-STATEMENT: the column that the table starts with, once each function is changed so.
sorted_by() {
	without_calls counted | awk "\$1 == \"function\" { $1 } 1" >profile
	hotorder export -i profile --format html -o page.html
	open_page page.html
	texts 'th[aria-sort]'
}

chain 200 | profile_of_edges >counted
start_browser
# shellcheck disable=SC2016 # awk's fields: 2 is the number, 4 the hits and 8 the size
{
	equal "$(sorted_by '$4 = $2 + 1')" Hits
	equal "$(sorted_by '$4 = $2 < 100 ? 2 : 1; $8 = $2 + 1')" Bytes
	equal "$(sorted_by '')" First
}
texts '#column-help li' >explained
contains explained '^Hits counts the intervals'
contains explained '^First is how early'
lacks explained Calls

cat >prog.c <<'END'
__attribute__((noipa, aligned(4096))) void tiny(void) {}
__attribute__((noipa, aligned(4096))) void unused(void) {}
int main(void) { tiny(); }
END
instrument gcc prog.c -o prog
hotorder record -- ./prog
release gcc prog.c -o before
hotorder export --format html --binary before -o page.html
open_page page.html
texts '#lead' >lead
contains lead '^Code comes into memory in pages'
press '#map-0' "$END$LEFT"
equal "$(texts '#map-functions li')" tiny
texts '#map-summary' >summary
contains summary 'in <1% of its bytes'
