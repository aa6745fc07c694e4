# SPDX-License-Identifier: MIT
# Threads reach traps together while those are armed again, and one of them calls exec.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

cp "$TOP_SRCDIR/tests/hazards/many-callers.s" .
build together
alike --interval 1 -- ./together
equal "$(ran 'many_[0-7]+' | wc -w)" 4096
equal "$(ran after_exec)" after_exec
contains err 'from 2 runs'
