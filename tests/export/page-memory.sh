# SPDX-License-Identifier: MIT
# The page divides a binary of known sizes into its parts, and forecasts new work as order does.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

cat >prog.c <<'END'
const char constant[2 << 20] = { 1 };
const char *pointers[1 << 17] = { [0 ...(1 << 17) - 1] = constant };
char zeros[4 << 20];
void filler(void) { __asm__(".fill 1 << 20, 1, 0x90"); }
END
{
	seq -f '__attribute__((noipa)) void step_%g(void) {}' 0 39
	echo "int main(int argc, char **argv) { switch (argc) {"
	seq 0 39 | awk '{ print "case " $1 ": step_" $1 "(); break;" }'
	echo '} }'
} >>prog.c
release gcc -pie prog.c -o before
release gcc -pie prog.c -Wl,-z,pack-relative-relocs -o packed
for count in {1..8}; do
	# shellcheck disable=SC2046 # as many words
	hotorder record --quiet --no-rebuild --append -- ./before $(seq "$count")
done

hotorder export --format html --binary before -o page.html
start_browser
open_page page.html
equal "$(texts '#parts h3, #parts b' | sed 's/\xc2\xa0/ /' | paste -sd ' ')" \
	'Code 1 MiB Read-only data 2 MiB Relocations 3 MiB Writable data 5 MiB'
texts '#parts p' >words
contains words 'with -Wl,-z,pack-relative-relocs would save 2\.98.MiB'
contains words '^A run maps about [0-9]+.KiB of it now, and would map 64.KiB'
texts '#forecast' >forecast
exits 0 hotorder order --binary before
foretold=$(sed -n 's/.*on the training work, \(.* on new work\).*/\1/p' err)
contains forecast "training work, and $foretold of this kind"

hotorder export --format html --binary packed -o page.html
open_page page.html
texts '#parts li' >words
contains words '^Relocations1[0-9].KiB.*Packing would save little'

hotorder export --format html -o page.html
open_page page.html
is_true '!document.getElementById("memory").checkVisibility()'
equal "$(console)" ''
