# SPDX-License-Identifier: MIT
# Ignored signals wake a traced thread, but neither shorten its transfers nor prolong its waits.
# shellcheck source=tests/traps/common.bash
. "$TOP_SRCDIR/tests/traps/common.bash"

build patient
alike -- ./patient
finishes 0 hotorder record --no-rebuild --watch-syscalls -- ./patient
finishes 0 hotorder record --no-rebuild --module nothing -- ./patient
alike --duration 0.5 -- ./patient outlast
need_m32
build patient -m32
alike -- ./patient
