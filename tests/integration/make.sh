# SPDX-License-Identifier: MIT
# hotorder.mk trains, links from the profile, and falls back.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

mv plain.mk Makefile
exits 0 without_hotorder make
contains out 'hotorder is not installed'
works ./calc libsteps.so.1

exits 0 make -B
contains err 'calc is not ordered: there is no profile'
make -j2 hotorder-train 2>err
lacks err 'warning'
trained_by_default
make -q calc.o steps.o
unordered ./calc libsteps.so.1
make
ordered ./calc libsteps.so.1
make -q

change_profile
exits 0 make
lacks out ' -c '
ordered ./calc libsteps.so.1

cp "$profile" kept
exits 2 make hotorder-train HOTORDER_TRAIN="./calc 1 'no such step'"
contains err 'no step or form "no such step"'
cmp "$profile" kept

# A static program is not the shell that make starts, so it takes traps.
need_traps
static=HOTORDER_TRAIN='./static 2 square'
gcc -static calc.o steps.o -o static
exits 2 make hotorder-train "$static"
contains err 'add --traps'
cmp "$profile" kept
make hotorder-train "$static" HOTORDER_TRAIN_FLAGS=--traps
equal "$(field square module -i "$profile")" static
