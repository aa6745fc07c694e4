# SPDX-License-Identifier: MIT
# Traps are armed again for each interval, within an allowance.
# shellcheck source=tests/traps/common.bash
. "$TOP_SRCDIR/tests/traps/common.bash"

cp "$TOP_SRCDIR/tests/hazards/many-callers.s" .
build phases
alike --interval 50 -- ./phases
equal "$(ran 'main|once|early|late|steady')" 'main once early steady late'
equal "$(field main hits) $(field once hits)" '1 1'
early=$(field early hits) late=$(field late hits) steady=$(field steady hits)
((early >= 3 && late >= 3 && steady >= early + late - 1 && steady <= early + late))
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

# The allowance is 2,000 traps a second, and a round of this takes 4,096.
SECONDS=0
alike --interval 5 -- ./phases many
contains err 'not armed again for [0-9,]+ of [0-9,]+ intervals'
(($(query 'map(.hits - 1) | add') <= 2000 * (SECONDS + 2) + 4200))
