# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# What the tests of `hotorder link` share. Each starts with fill.o, whose run_hot() calls twenty
# busy functions that lie between cold ones, and main.o, which calls that.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need g++ clang ld.gold ld.lld mold
need_measure
# shellcheck disable=SC2034 # for the tests
linkers=(bfd gold lld mold)
export TMPDIR=$scratch/tmp
mkdir "$TMPDIR"
write_functions 20 >fill.c
echo 'void run_hot(void); int main(void) { run_hot(); return 0; }' >main.c
release gcc -fno-toplevel-reorder -c fill.c main.c

# train LINK...: links ./prog plainly, and records it. What it prints is left in `expected`.
train() {
	"$@" -o prog
	hotorder record --quiet --no-rebuild -- ./prog >expected
}

# gathered BINARY [PATTERN]: no cold function lies among the busy ones and those that match.
gathered() {
	local layout

	layout=$(in_address_order "$1" "(busy|cold)_[0-9]+|${2:-main}")
	[[ $layout = *busy_*cold_* && ${layout#*cold_} != *busy_* ]] || fail "not ordered: $layout"
	[ -z "${2-}" ] || [[ ! " ${layout#*cold_} " =~ \ ($2)\  ]] || fail "left behind: $layout"
}

# relink LINK...: the same link is ordered in silence, and the program prints what it did.
relink() {
	exits 0 hotorder link --strict --quiet "$@" -o prog
	equal "$(cat out err)" ''
	./prog >actual
	cmp expected actual
	equal "$(ls "$TMPDIR")" ''
}

# orders LINK...: trains, relinks, and checks the result.
orders() {
	echo "=== $*"
	train "$@"
	relink "$@"
	gathered prog
	hotorder verify prog
}
