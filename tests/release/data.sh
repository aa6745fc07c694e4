# SPDX-License-Identifier: MIT
# No jump or trap goes into data, whatever its symbol says.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

for flags in -pie '-no-pie -Wl,-z,noseparate-code'; do
	# shellcheck disable=SC2086 # several words
	build data $flags
	alike -- ./data
	equal "$(ran 'main|bare|.*_in_.*|.*object')" 'main bare'
	contains err 'left 3 functions alone .*may be data.: function_in_text, in_object, label_in_text'
done
