# SPDX-License-Identifier: MIT
# A profile of version 2 still opens, whole: it has runs by hooks and by traps, one attached.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

profile=$TOP_SRCDIR/tests/fixtures/v2/profile
equal "$(counts -i "$profile" | grep -Eo '(main|work|later)=[a-z0-9]*' | xargs)" 'later=null main=1 work=3'
hotorder merge "$profile" -o merged
diff <(sed 1d merged) <(sed 1d "$profile")
equal "$(awk '$1 == "how" { print $2, $3 }' merged | xargs)" 'hooks started traps started traps attached'
hotorder merge "$profile" "$profile" -o twice
contains twice '^attached 2$'
