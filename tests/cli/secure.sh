# SPDX-License-Identifier: MIT
# A setuid process ignores our variables, and writes and runs nothing.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

[ "$(id -u)" = 0 ] || skip "only root can make a program setuid for another user"
mkdir -m 777 lib open
cp "$RUNTIME" lib
simple_program "$PWD/lib/libhotorder.so.0" -Wl,-rpath,"$PWD/lib"
HOTORDER_FINISH=0 HOTORDER_DIR=open/linked ./prog
equal "$(counts -i open/linked)" 'main=1 work=3'

chown 65534 prog
chmod u+s prog
(cd open && HOTORDER_DIR=data HOTORDER_INTERVAL=bad exec ../prog) >out 2>&1
equal "$(cat out) $(ls open)" 'done linked'
exits 0 hotorder record -- ./prog
contains err 'is setuid'
