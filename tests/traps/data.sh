# SPDX-License-Identifier: MIT
# No trap goes into data, whatever its symbol says.
# shellcheck source=tests/traps/common.bash
. "$TOP_SRCDIR/tests/traps/common.bash"

for flags in -pie '-no-pie -Wl,-z,noseparate-code'; do
	# shellcheck disable=SC2086 # several words
	build data $flags
	alike -- ./data
	equal "$(ran 'main|bare|.*_in_.*|.*object')" 'main bare'
	contains err 'skipped function_in_data, function_in_rodata, function_in_text, in_object.*may be data'
done
