# SPDX-License-Identifier: MIT
# A call is one hit, even if its trap is armed again before the thread has gone on.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
use_traps

cp "$TOP_SRCDIR/tests/hazards/many-callers.s" .
build late

for way in plain sigtrap; do
	finishes 0 hotorder record "${release[@]}" --interval 2 -- ./late $way
	equal "$(query 'map(select(.symbol | test("^many_")) | .hits) | "\(length) \(add)"')" '4096 4096'
done

# Nor is a new call taken for the last.
finishes 0 hotorder record "${release[@]}" --interval 2 -- ./late loops
equal "$(field by_register hits) $(field by_system_call hits)" '100 100'
# A loop that changes nothing is known for one after 50 ms of CPU time.
(($(field by_time hits) >= 50))
