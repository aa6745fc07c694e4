# SPDX-License-Identifier: MIT
# An attach catches up on threads and modules, and follows those that come and go.
# shellcheck source=tests/traps/common.bash
. "$TOP_SRCDIR/tests/traps/common.bash"

need strip
build server
plain_program
echo 'void plug(void) {}' | gcc -x c - -shared -fPIC -o libplug.so
start_server

attach
ask call
ask exec
exits 125 hotorder record -p "$server" -o second
tracer=$(tracer_of "$server")
contains err "already traced by process $tracer,"
[ ! -e second ]
ask churn
detach INT
ask intact
equal "$(ran 'on_request|never|in_thread|in_child|work' | xargs -n1 | sort | xargs)" \
	'in_child in_thread on_request work'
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
	for request in load plug unload; do ask $request; done
done
detach
(($(field plug hits) >= 1))

# By the ID of a thread, for a time, after the file has gone.
mv server old
cp old server
rm old
# They are listed by age, and the oldest stay.
mapfile -t threads < <(ls -U "/proc/$server/task")
exits 0 hotorder record -p "${threads[1]}" --duration 1
equal "$(ran step_3)" step_3
stop_server

# A stopped process stays so, and one that ends takes the recording with it.
start_server steady
kill -STOP "$server"
wait_until has_state "$server" T
exits 0 hotorder record -p "$server" --duration 0.05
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
exits 125 hotorder record -p "$server"
contains err 'skipped server: stripped'
equal "$(ran on_request)" on_request
stop_server
