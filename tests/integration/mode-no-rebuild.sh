# SPDX-License-Identifier: MIT
# Each build system trains on the release itself.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need_traps
check() {
	ordered "$1" "$2"
	equal "$(query 'map("\(.module) \(.calls)") | unique | join(" ")' -i "$profile")" \
		'calc null libsteps.so.1 null'
}
each_system no-rebuild check
