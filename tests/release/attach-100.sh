# SPDX-License-Identifier: MIT
# A busy threaded server answers correctly through 100 attaches, and keeps its handler.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

build server
for way in plain:100 sigtrap:25; do
	start_server "${way%:*}"
	for ((round = 0; round < ${way#*:}; round++)); do
		attach --append --interval 2
		ask call
		detach
		ask intact
	done
	stop_server
done
equal "$(field on_request hits)" 125
equal "$(ran 'step_.|never' | xargs -n1 | sort | xargs)" "$(echo step_{0..7})"
