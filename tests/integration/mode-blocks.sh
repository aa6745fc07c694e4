# SPDX-License-Identifier: MIT
# Each build system splits functions, and recompiles for a new profile.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need clang-19 ld.lld-19
need_traps
export CC=clang-19 LDFLAGS=-fuse-ld=lld

# Nothing that training does fails, so each error path is cold.
check() {
	ordered "$1" "$2"
	exits 0 hotorder verify -i "$profile" "$2"
	contains out '^Blocks: .* still fit'
	nm "$1" "$2" >symbols
	contains symbols ' main\.cold$'
	contains symbols ' steps_apply\.cold$'

	LD_LIBRARY_PATH=$(dirname "$2") hotorder-train -o "$profile" "$1" 1 square decimal
	"${@:3}" 2>&1 | tee out
	contains out 'functions are not split: the profile has no blocks'
	nm "$1" "$2" >symbols
	lacks symbols '\.cold$'
	works "$1" "$2"
}
each_system blocks check

cd "$scratch/make" || exit
exits 0 make -B -f plain.mk HOTORDER_MODE=blocks CC=gcc LDFLAGS=
contains err 'functions are not split: that needs clang 19'
exits 2 make -f plain.mk HOTORDER_MODE=blocks CC=gcc LDFLAGS= hotorder-train
contains err 'the mode "blocks" needs clang 19'
