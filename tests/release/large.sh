# SPDX-License-Identifier: MIT
# The processes of a large program share its patched code, unless it looks itself up in /proc.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

cat >large.c <<-'END'
	#include <stdlib.h>
	void bulk(void) { __asm__(".skip 9000000, 0x50"); }
	__attribute__((noipa)) int work(void) { return system(COMMAND); }
	int main(void) { return work(); }
END

# sharers COMMAND COMPILER-OPTION: how many of three processes map code from the recording.
sharers() {
	gcc -O2 large.c -o large "-DCOMMAND=\"$1\"" "$2"
	hotorder record --no-rebuild --calls -q -- sh -c './large; ./large; ./large' >maps
	equal "$(field work calls)" 3
	matching -c 'r-xp.*hotorder-jumps' maps
}

# shellcheck disable=SC2016 # for the program's shell
for flags in -pie -no-pie; do
	equal "$(sharers 'cat /proc/$PPID/map?' $flags)" 2
	equal "$(sharers 'cat /proc/$PPID/maps' $flags)" 0
done
