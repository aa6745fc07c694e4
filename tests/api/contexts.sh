# SPDX-License-Identifier: MIT
# An unsafe call from a handler that interrupted the runtime fails, and a stale guard is noticed.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

link_with_runtime gcc -finstrument-functions "$TOP_SRCDIR/tests/api/programs/contexts.c" -o contexts
timeout 100 ./contexts
equal "$(field work calls)" 5
