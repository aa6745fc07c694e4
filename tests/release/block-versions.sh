# SPDX-License-Identifier: MIT
# Every version of the block map gives the same blocks. The fixtures are the output of clang 20 to 22.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

need clang-19 ld.lld-19
cp "$TOP_SRCDIR"/tests/fixtures/block-maps/*.s .
# No released clang writes version 4. It is version 5 with one byte of features.
sed '/# version$/s/5/4/; /# feature$/s/short/byte/' version-5-hashes.s >version-4.s

# gives BLOCKS ARGUMENT...
gives() {
	hotorder record -q --blocks -- ./prog "${@:2}"
	hotorder order --format clang-blocks --binary prog -o list
	equal "$(sed -n '/^f main$/{n;p}' list)" "c $1"
}

for source in version-*.s; do
	echo "$source"
	clang-19 "$source" -o prog
	gives '0 2 4'
	gives '0 1 2 4' a
done
clang-19 -fuse-ld=lld version-5-counts.s -o prog -Wl,--compress-sections=.llvm_bb_addr_map=zstd
gives '0 1 2 3 4' a b

# is_refused SOURCE SED-SCRIPT PATTERN
is_refused() {
	sed "$2" "$1" >odd.s
	clang-19 odd.s -o odd
	exits 0 hotorder record --blocks -o odd.data -- ./odd
	contains err "skipped odd: .*$3"
}
is_refused version-5-hashes.s '/# version$/s/5/6/' 'version 6, .*versions 2 to 5'
is_refused version-2.s '/# version$/s/2/1/' 'version 1, '
is_refused version-5-hashes.s '/# feature$/s/96/352/' 'features \(0x100\)'
is_refused version-3.s '/# version$/s/3/2/' 'features \(0x20\) .* version 2'
is_refused version-2.s '/# feature$/s/0/16/' 'leaves out the blocks'
