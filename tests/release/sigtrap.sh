# SPDX-License-Identifier: MIT
# The program's handler, mask and pending SIGTRAPs are what they would be without us.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

for bits in -m64 -m32; do
	[ $bits = -m64 ] || need_m32
	build sigtrap $bits
	for way in "${sigtrap_ways[@]}"; do
		./sigtrap "$way"
		exits 0 hotorder record "${release[@]}" -- ./sigtrap "$way"
		equal "$(ran fresh_1)" fresh_1
	done
	exits 0 hotorder record "${release[@]}" --watch-syscalls -- ./sigtrap late_blocked
	exits 0 hotorder record "${release[@]}" -- sh -c 'trap "" TRAP; exec ./sigtrap inherited'
	exits 133 ./sigtrap fatal
	exits 133 hotorder record "${release[@]}" -- ./sigtrap fatal
done
