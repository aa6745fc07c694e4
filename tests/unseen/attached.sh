# SPDX-License-Identifier: MIT
# Each command warns of a profile that has no start-up, until a whole run is added.
# shellcheck source=tests/unseen/common.bash
. "$TOP_SRCDIR/tests/unseen/common.bash"

# How many of link, verify and info warn.
count_warnings() {
	{
		hotorder link gcc prog.o -o ordered 2>&1
		hotorder verify ordered
		hotorder info
	} | matching -c 'start-up and first-use code'
}

job_program
start_waiting
hotorder record -p "$server" 2>err 8>&- &
recorder=$!
wait_until grep -q attached err
serve 5
kill $recorder
wait $recorder
exec 8>&-
wait "$server"
contains err 'start-up and first-use code'
equal "$(count_warnings)" 3

trains 0
equal "$(count_warnings)" 0
