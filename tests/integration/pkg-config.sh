# SPDX-License-Identifier: MIT
# pkg-config gives what a client of the API needs.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need pkg-config
if [ -z "${INSTALLED-}" ]; then
	PKG_CONFIG_PATH=$(dirname "$(find "$scratch/staged" -name hotorder.pc)")
	export PKG_CONFIG_PATH PKG_CONFIG_SYSROOT_DIR=$scratch/staged LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*}
fi
equal "hotorder $(pkg-config --modversion hotorder)" "$(hotorder --version)"
pkg-config --cflags --libs hotorder | xargs gcc "$TOP_SRCDIR/examples/interpreter.c" -o interpreter
equal "$(./interpreter) $(counts)" '28 dozen=2 four=7 start=1 unused=0'

# A program that names only the hooks is linked with the library all the same.
write_simple_program
pkg-config --libs hotorder | xargs gcc -finstrument-functions -Wl,--as-needed prog.c -o prog
./prog
contains hotorder.data/calls.log '^work : call count = 3$'
