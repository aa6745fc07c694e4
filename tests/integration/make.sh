# SPDX-License-Identifier: MIT
# hotorder.mk trains beside the build, links from the profile, and falls back.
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
