# SPDX-License-Identifier: MIT
# For an ordinary user: setuid programs keep their rights, and secretive ones live.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

need_root
build secretive
export WORD=kept
exits 0 as_user hotorder record "${release[@]}" -- ./secretive one two
equal "$(cat out)" '65534 3 two kept'
if uses_traps; then
	equal "$(ran 'in_.*')" in_parent
	contains err 'skipped secretive: forked by a process that is not dumpable'
else
	equal "$(ran 'in_.*')" 'in_child in_parent'
fi
exits 0 as_user hotorder measure -o table -- ./secretive one two
equal "$(cat out)" '65534 3 two kept'

chmod u+s secretive
exits 0 as_user ./secretive one two
[ "$(cat out)" != '65534 3 two kept' ] || skip "setuid has no effect here"
exits 0 as_user hotorder record "${release[@]}" -- sh -c './secretive one two; true'
equal "$(cat out)" '0 3 two kept'
if uses_traps; then contains err 'skipped secretive: setuid'; fi
exits 0 as_user hotorder record "${release[@]}" -- ./secretive one two
equal "$(cat out)" '0 3 two kept'
contains err 'skipped .*secretive: setuid'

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
exits 125 as_user hotorder record "${release[@]}" -p "$server"
contains err 'permission denied: it belongs to user 0'
stop_server
