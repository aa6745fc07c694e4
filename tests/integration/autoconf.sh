# SPDX-License-Identifier: MIT
# HOTORDER_INIT orders a libtool library and its program, also as they are installed.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need autoreconf libtoolize
cd ..
mv source calc-1.0~rc1
cd calc-1.0~rc1 || exit
profile=$PWD/hotorder.profile
echo "libsteps_la_LDFLAGS += -export-symbols-regex ^steps_" >>Makefile.am
autoreconf -i
mkdir ../build
cd ../build || exit
exits 0 without_hotorder ../calc-1.0~rc1/configure -C --prefix="$scratch/installed"
contains out 'hotorder is not installed'
without_hotorder make
works .libs/calc .libs/libsteps.so.1
exits 2 make hotorder-train
contains err 'training needs hotorder'
make clean

../calc-1.0~rc1/configure -q -C --prefix="$scratch/installed"
exits 0 make
contains err 'calc is not ordered: there is no profile'
make hotorder-train
trained_by_default
unordered .libs/calc .libs/libsteps.so.1
make
ordered .libs/calc .libs/libsteps.so.1
exits 0 make
lacks out mode=link

change_profile
make install
ordered ../installed/bin/calc ../installed/lib/libsteps.so.1
