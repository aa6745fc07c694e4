# SPDX-License-Identifier: MIT
# Ignored signals wake a traced thread, but neither shorten its transfers nor prolong its waits.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

build patient
alike -- ./patient
finishes 0 hotorder record "${release[@]}" --watch-syscalls -- ./patient
finishes 0 hotorder record "${release[@]}" --module nothing -- ./patient
alike --duration 0.5 -- ./patient outlast
need_m32
build patient -m32
alike -- ./patient
