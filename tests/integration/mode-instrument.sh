# SPDX-License-Identifier: MIT
# On request, each build system trains on an instrumented variant.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

check() {
	ordered "$1" "$2"
	equal "$(field square calls -i "$profile") $(field main calls -i "$profile")" '1 1'
}
each_system instrument check

# The variant has the settings of the build that holds it.
contains "$scratch/cmake/build/hotorder-variant/build.ninja" 'FLAGS = .*-DNDEBUG.*-finstrument-functions'
