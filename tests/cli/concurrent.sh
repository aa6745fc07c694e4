# SPDX-License-Identifier: MIT
# 200 processes that end at once give exact totals, with and without record.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
# shellcheck disable=SC2016 # for the inner shell
storm='for i in $(seq 200); do ./prog $i >/dev/null & done; wait'
exits 0 preload sh -c "$storm"
equal "$(cat err)" ''
equal "$(counts -i hotorder.data/profile)" 'main=200 work=20100'
equal "$(counts)" 'main=200 work=20100'
hotorder record -- sh -c "$storm; sleep 1.2; $storm"
equal "$(counts) $(field work hits)" 'main=400 work=40200 400'
equal "$(grep -c '^run ' hotorder.data/profile)" 128
