# SPDX-License-Identifier: MIT
# An attach catches up on threads and modules, and follows those that come and go.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

need strip
build server
plain_program
echo 'void plug(void) {}' | gcc -x c - -shared -fPIC -o libplug.so
start_server

is_patched() {
	local start

	start=$(awk '/r-xp.*libplug/ { sub(/-.*/, ""); print }' "/proc/$server/maps")
	! cmp -s -n 4096 -i $((16#$start)):4096 "/proc/$server/mem" libplug.so
}

attach
ask call
ask exec
exits 125 hotorder record "${release[@]}" -p "$server" -o second
contains err "already traced by process $(keeper_of "$recorder"),|another hotorder is recording it"
[ ! -e second ]
ask churn
detach INT
ask intact
equal "$(ran 'on_request|never|in_thread|in_child' | xargs -n1 | sort | xargs)" \
	'in_child in_thread on_request'
if uses_traps; then equal "$(ran work)" work; fi
# It was running when we came.
equal "$(field serve hits)" 0

ask load
attach --module libplug.so
ask plug
detach HUP
equal "$(modules) $(ran plug)" 'libplug.so plug'
ask unload
attach --module libplug.so --interval 1
wait_until grep -q 'So far, --module matches nothing' attach.err
for _ in 1 2 3; do
	ask load
	wait_until is_patched
	ask plug
	ask unload
done
detach
(($(field plug hits) >= 1))

# By the ID of a thread, for a time, after the file has gone.
mv server old
cp old server
rm old
# They are listed by age, and the oldest stay.
mapfile -t threads < <(ls -U "/proc/$server/task")
exits 0 hotorder record "${release[@]}" -p "${threads[1]}" --duration 1
equal "$(ran step_3)" step_3
stop_server

# A stopped process stays so, and one that ends takes the recording with it.
start_server steady
kill -STOP "$server"
wait_until has_state "$server" T
exits 0 hotorder record "${release[@]}" -p "$server" --duration 0.05
wait_until has_state "$server" T
kill -KILL "$server"
start_server steady
attach
ask call
exec 8>&-
wait "$recorder"
equal "$(ran on_request)" on_request

strip server
start_server steady
exits 125 hotorder record "${release[@]}" -p "$server"
contains err 'skipped server: stripped'
equal "$(ran on_request)" on_request
stop_server
