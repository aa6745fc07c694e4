# SPDX-License-Identifier: MIT
# The Meson recipe trains, links from the profile with each linker, and falls back.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need meson ninja ld.gold ld.lld mold
exits 0 without_hotorder meson setup plain
contains out 'hotorder is not installed'
ninja -C plain
works plain/calc plain/libsteps.so.1

exits 0 meson setup release --buildtype=debugoptimized -Db_lto=true
contains out 'there is no profile'
ninja -C release
training=release
if [ "$(uname -m)" != x86_64 ]; then
	training=training
	meson setup training -Dhotorder_variant=true
fi
ninja -C $training hotorder-train
trained_by_default
unordered release/calc release/libsteps.so.1
meson setup --reconfigure release
ninja -C release
ordered release/calc release/libsteps.so.1

change_profile
ninja -C release
ordered release/calc release/libsteps.so.1

for linker in gold lld mold; do
	CC_LD=$linker meson setup $linker
	ninja -C $linker
	linked_by $linker/calc $linker
	ordered $linker/calc $linker/libsteps.so.1
done
