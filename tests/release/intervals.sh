# SPDX-License-Identifier: MIT
# Functions are watched anew in each interval; by traps, within an allowance.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

cp "$TOP_SRCDIR/tests/hazards/many-callers.s" .
build phases
finishes 0 hotorder record "${release[@]}" --interval 20 -- ./phases
equal "$(ran 'main|once|early|late|steady')" 'main once early steady late'
equal "$(field main hits) $(field once hits)" '1 1'
equal "$(field early hits) $(field late hits) $(field steady hits)" '5 5 10'
lacks err 'not armed again'

# sets_with FUNCTION: the line numbers of the profile's sets that hold it.
sets_with() {
	awk -v place=$(($(field "$1" first) - 1)) '$1 == "set" {
		for (i = 4; i <= NF; i++)
			if ($i + 0 <= place && place <= substr($i, index($i, "-") + 1) + 0) print NR
	}' hotorder.data/profile
}

# main is entered once, but its loop is in every set with a function that it calls.
for name in main early late steady; do
	sets_with $name >$name.sets
	contains $name.sets .
done
(($(wc -l <steady.sets) >= 3))
exits 1 grep -vxFf main.sets early.sets late.sets steady.sets

uses_traps || exit 0 # unchecked: jumps have no allowance

# The allowance is 2,000 traps, and 2,000 more each second. A round of this overdraws it by 4,096
# at most. A busy machine only makes the bound easier to keep.
start_us=${EPOCHREALTIME/./}
finishes 0 hotorder record "${release[@]}" --interval 5 -- ./phases many
allowed=$((2000 + (${EPOCHREALTIME/./} - start_us) / 500 + 4200))
contains err 'not armed again for [0-9,]+ of [0-9,]+ intervals'
repeats=$(query 'map(.hits - 1) | add')
((repeats >= 2 * 4096 && repeats <= allowed))
