# SPDX-License-Identifier: MIT
# Each helper's switch packs relocations, with or without a profile, and is off by default.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need cmake autoreconf libtoolize meson ninja

# packed COUNT PROGRAM LIBRARY: how many of the two are.
packed() {
	equal "$(readelf -d "${@:2}" | matching -c '(RELR)')" "$1"
	works "${@:2}"
}

meson setup by-meson -Dhotorder_pack=true
ninja -C by-meson
packed 2 by-meson/{calc,libsteps.so.1}

make -f plain.mk hotorder-train
packed 0 ./calc libsteps.so.1
make -f plain.mk HOTORDER_PACK=yes
packed 2 ./calc libsteps.so.1
ordered ./calc libsteps.so.1
exits 2 make -f plain.mk HOTORDER_PACK=1
contains err 'use yes or no'
rm calc ./*.o libsteps.so*

meson setup --reconfigure by-meson -Dhotorder_pack=false
ninja -C by-meson
packed 0 by-meson/{calc,libsteps.so.1}
meson configure by-meson -Dhotorder_pack=true
ninja -C by-meson
packed 2 by-meson/{calc,libsteps.so.1}

cmake -B by-cmake -G Ninja
ninja -C by-cmake
packed 0 by-cmake/{calc,libsteps.so.1}
cmake -B by-cmake -DHOTORDER_PACK=ON
ninja -C by-cmake
packed 2 by-cmake/{calc,libsteps.so.1}

autoreconf -i
./configure -q -C
make
packed 0 .libs/{calc,libsteps.so.1}
rm config.cache
./configure -q HOTORDER_PACK=yes
make clean
make
packed 2 .libs/{calc,libsteps.so.1}
