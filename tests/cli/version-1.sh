# SPDX-License-Identifier: MIT
# What version 1 stored still opens, whole: a profile, a raw record, and a directory in use.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

fixtures=$TOP_SRCDIR/tests/fixtures/v1
summary() {
	query 'map("\(.symbol) \(.file) \(.calls) \(.hits) \(.first) \(.callers | map(.calls))") | join(", ")' "$@"
}
two_runs='leaf program.s 14 2 3 [12,2], branch program.s 4 2 2 [4], main null 2 2 1 []'

equal "$(summary -i "$fixtures/profile")" "$two_runs"
tar -xf "$fixtures/directories.tar.gz"
equal "$(summary -i mid-run)" "$two_runs"

gcc -no-pie "$fixtures/program.s" -o program \
	-Wl,--section-start=.fixed=0x800000,--build-id=0x0123456789abcdef
equal "$(counts -i raw-only --symbols program)" 'branch=2 leaf=7 main=1'

# examples/interpreter.c, once as a 64-bit and once as a 32-bit program.
equal "$(counts -i registered)" 'dozen=4 four=14 start=2 unused=0'
contains registered/profile '^mark 2 0 0 loaded$'

# From `record --blocks`: it has no counts of calls, and it has blocks.
equal "$(counts -i "$fixtures/blocks-profile" | grep -o 'main=[a-z]*')" main=null
equal "$(hotorder order -i "$fixtures/blocks-profile" --format clang-blocks | xargs)" \
	'v1 f f c 0 2 f main c 0 1 3 2'
hotorder merge "$fixtures/blocks-profile" -o merged
diff <(grep -Ev '^(hotorder profile|seen|how) ' merged) <(sed 1d "$fixtures/blocks-profile")
contains merged '^seen traps 0-'
contains merged '^how - started 0+$'
