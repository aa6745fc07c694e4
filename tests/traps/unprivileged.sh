# SPDX-License-Identifier: MIT
# For an ordinary user: setuid programs keep their rights, and secretive ones live.
# shellcheck source=tests/traps/common.bash
. "$TOP_SRCDIR/tests/traps/common.bash"

need_root
build secretive
export WORD=kept
exits 0 as_user hotorder record --no-rebuild -- ./secretive one two
equal "$(cat out) $(ran 'in_.*')" '65534 3 two kept in_parent'
contains err 'skipped secretive: forked by a process that is not dumpable'
exits 0 as_user hotorder measure -o table -- ./secretive one two
equal "$(cat out)" '65534 3 two kept'

chmod u+s secretive
exits 0 as_user ./secretive one two
[ "$(cat out)" != '65534 3 two kept' ] || skip "setuid has no effect here"
exits 0 as_user hotorder record --no-rebuild -- sh -c './secretive one two; true'
equal "$(cat out)" '0 3 two kept'
contains err 'skipped secretive: setuid'

# keeps_rights COMMAND...
keeps_rights() {
	exits 0 as_user hotorder measure -o table -- "$@"
	equal "$(cat out)" '0 3 two kept'
	contains err 'not counted, since they are privileged'
}
keeps_rights ./secretive one two
keeps_rights sh -c './secretive one two; true'
chmod go-r secretive
keeps_rights sh -c './secretive one two; true'

build server
start_server steady
exits 125 as_user hotorder record -p "$server"
contains err 'permission denied: it belongs to user 0'
stop_server
