# SPDX-License-Identifier: MIT
# The recipe for debian/rules trains in a target of its own, and builds reproducibly.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need dpkg-buildpackage dh
profile=$PWD/debian/hotorder.profile
export DEB_BUILD_OPTIONS='nocheck nostrip'
debian/rules hotorder-train
trained_by_default
[ ! -e configure ]
cp -r . ../elsewhere
dpkg-buildpackage -b -us -uc -d
dpkg-deb -x ../calc_1.0_*.deb unpacked
ordered unpacked/usr/bin/calc unpacked/usr/lib/*/libsteps.so.1

cd ../elsewhere || exit
mv ../calc_1.0_*.deb first.deb
dpkg-buildpackage -b -us -uc -d
cmp first.deb ../calc_1.0_*.deb

exits 0 without_hotorder debian/rules -n hotorder-train
contains out 'hotorder is not installed'
exits 0 debian/rules -n hotorder-train HOTORDER_MODE=instrument
contains out '^hotorder-train --mode=instrument '
