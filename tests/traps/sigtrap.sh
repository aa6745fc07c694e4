# SPDX-License-Identifier: MIT
# The program's handler, mask and pending SIGTRAPs are what they would be without us.
# shellcheck source=tests/traps/common.bash
. "$TOP_SRCDIR/tests/traps/common.bash"

for bits in -m64 -m32; do
	[ $bits = -m64 ] || need_m32
	build sigtrap $bits
	for way in "${sigtrap_ways[@]}"; do
		./sigtrap "$way"
		exits 0 hotorder record --no-rebuild -- ./sigtrap "$way"
		equal "$(ran fresh_1)" fresh_1
	done
	exits 0 hotorder record --no-rebuild --watch-syscalls -- ./sigtrap late_blocked
	exits 0 hotorder record --no-rebuild -- sh -c 'trap "" TRAP; exec ./sigtrap inherited'
	exits 133 ./sigtrap fatal
	exits 133 hotorder record --no-rebuild -- ./sigtrap fatal
done
