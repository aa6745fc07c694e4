# SPDX-License-Identifier: MIT
# HOTORDER_INIT makes a variant without libtool, in the source tree; and the recipe works without it.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need autoreconf
sed -i '/LT_INIT/d; s/ libsteps.la//' configure.ac
sed -i '/libsteps/d; s/^bin_PROGRAMS.*/&\ncalc_SOURCES = calc.c steps.c/' Makefile.am
mkdir m4

cp -r . ../absent
(
	cd ../absent
	sed -i 's/HOTORDER_INIT/MACRO_THAT_IS_ABSENT/g' configure.ac
	autoreconf -i
	exits 0 ./configure
	contains out 'hotorder is not installed'
	make
	equal "$(./calc 3 square decimal)" 9
)

autoreconf -i
./configure -q HOTORDER_MODE=instrument
make hotorder-train
exits 1 hotorder verify -i "$profile" calc
make
hotorder verify -i "$profile" --threshold 0 calc
