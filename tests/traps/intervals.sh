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

# main is entered once, but its loop is in every set.
number=$(awk '$1 == "function" && $NF == "main" { print $2 }' hotorder.data/profile)
awk -v main="$number" '
	$1 == "order" { for (i = 2; i <= NF; i++) if ($i == main) place = i - 2 }
	$1 == "set" {
		sets++
		for (i = 4; i <= NF; i++)
			if ($i + 0 <= place && place <= substr($i, index($i, "-") + 1) + 0) with++
	}
	END { exit !(sets >= 3 && with >= sets - 1) }' hotorder.data/profile

# The allowance is 2,000 traps a second, and a round of this takes 4,096.
SECONDS=0
alike --interval 5 -- ./phases many
contains err 'not armed again for [0-9,]+ of [0-9,]+ intervals'
(($(query 'map(.hits - 1) | add') <= 2000 * (SECONDS + 2) + 4200))
