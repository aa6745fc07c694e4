# SPDX-License-Identifier: MIT
# No thread is missed, and no trap left, where each thread starts the next and ends.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

build relay
for way in plain headless sigtrap lingering; do
	rm -f ready
	./relay $way >ready &
	server=$!
	wait_until test -s ready
	for ((round = 0; round < 40; round++)); do
		exits 0 hotorder record "${release[@]}" -p "$server" --append -o $way --interval 2 --duration 0.01
	done
	(($(field in_thread hits -i $way) > 0))
	kill "$server"
	status=0
	wait "$server" || status=$?
	equal "$(kill -l $status)" TERM
done
