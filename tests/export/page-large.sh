# SPDX-License-Identifier: MIT
# A large program's map zooms, its namesakes are told apart, and no column is mostly empty.
# shellcheck source=tests/export/browser.bash
. "$TOP_SRCDIR/tests/export/browser.bash"

need g++

scale() {
	texts '#map-scale' | grep -o '[0-9]*.KiB$' | tr -dc 0-9
}

record_spread_program 20
echo 'void filler(void) { __asm__(".fill 40 << 20, 1, 0x90"); }' >filler.c
release gcc prog.c filler.c -o before
hotorder export --format html --binary before -o page.html
start_browser
open_page page.html
equal "$(scale) $(texts '#zoom [aria-disabled=true]')" '320 Zoom out'
for row in 192 128 64 64; do
	click '#zoom-in'
	equal "$(scale)" $row
done
equal "$(texts '#zoom [aria-disabled=true]')" 'Zoom in'
is_true 'document.getElementById("map-0").clientWidth / 16 > 20'

# The frame follows the keys, and the pointer finds the same page there.
press '#map-0' "$END"
last=$(texts '#map-summary b')
is_true '(frame => frame.scrollHeight - frame.scrollTop - frame.clientHeight < 20)(document.getElementById("frame-0"))'
click '#map-close'
point_at '#map-0' 0.98 0.9995
equal "$(texts '#map-summary b')" "$last"
click '#map-close'
for row in 128 192 320; do
	click '#zoom-out'
	equal "$(scale)" $row
done

cat >alike.cc <<'END'
namespace a_namespace_with_a_rather_long_name {
template <class K, class V> struct Map { __attribute__((noipa)) static void grow() {} };
}
using a_namespace_with_a_rather_long_name::Map;
void described();
int main() { Map<int, char>::grow(); Map<int, float>::grow(); Map<long, char>::grow(); described(); }
END
echo 'void described() {}' | instrument g++ -xc++ -c - -o described.o
instrument g++ -g0 alike.cc described.o -o alike
hotorder record -- ./alike
hotorder export --format html -o page.html
open_page page.html
equal "$(texts td.name | sed -n 's/.*Map<\.\.\.>::grow() //p' | sort)" $'…int …char\n…int …float\n…long'
equal "$(count th.source) $(texts td.name | grep described)" '0 described() <stdin>:1'
press '#search' "$(texts td.name | grep float)"
equal "$(count td.name)" 1
equal "$(console)" ''
