# SPDX-License-Identifier: MIT
# The commands that the page shows work, once their placeholders are filled in.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

# shellcheck disable=SC2016 # it is not to be expanded
recording='<b>rec $(false) "'\' binary='my release'
record_spread_program 20
mv hotorder.data "$recording"
release gcc -c prog.c
gcc prog.o -o "$binary"
mkdir 'old builds'
mv prog 'old builds'
hotorder export -i "$recording" --symbols 'old builds' --format html -o page.html
start_browser
open_page page.html
texts '#map-command' >shown
contains shown " --symbols 'old builds' "
eval "$(texts '#map-command' | sed "s/RELEASE/'$binary'/")"

open_page report.html
texts '#commands' | sed 's/OBJECT\.\.\./prog.o/; s/ARGUMENT\.\.\.//' >commands
exits 0 bash -e commands
hot_first relinked
contains out '^PASS: '
contains out "^Baseline: \./$binary$"
contains out 'Code pages executed'
