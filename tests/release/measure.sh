# SPDX-License-Identifier: MIT
# The programs that traps leave unchanged are unchanged by measure too.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

cp "$TOP_SRCDIR/tests/hazards/many-callers.s" .
for name in data late patient relay server sigtrap together; do
	build $name
done

# unchanged STATUS COMMAND...
unchanged() {
	finishes "$1" hotorder measure --format json -o measured.json -- "${@:2}"
	equal "$(jq '.modules[0].pages > 0' measured.json)" true
}

check_signals() {
	unchanged 0 ./patient
	for way in "${sigtrap_ways[@]}" late_blocked; do
		unchanged 0 ./sigtrap "$way"
	done
	unchanged 0 sh -c 'trap "" TRAP; exec ./sigtrap inherited'
	unchanged 133 ./sigtrap fatal
}

./data >expected
unchanged 0 ./data
cmp out expected
unchanged 0 ./late sigtrap
unchanged 0 ./together
contains out again

printf '%s\n' call churn settle intact >requests
for way in plain sigtrap; do
	unchanged 0 ./server $way <requests
	cmp out requests
done

# A signal reaches the command though its threads never stop making calls.
for way in plain headless sigtrap lingering; do
	: >ready
	hotorder measure -o table -- ./relay $way >ready &
	wait_until test -s ready
	kill $!
	exits 143 wait $!
done

# A process that outlives the command is let go in the middle of a resumed call.
# shellcheck disable=SC2016 # for the inner shell
unchanged 0 sh -c '(./patient outlast >said; echo $? >status) &
	until [ -s said ]; do sleep 0.01; done'
wait_until test -s status
equal "$(cat status)" 0

check_signals
need_m32
build patient -m32
build sigtrap -m32
check_signals
