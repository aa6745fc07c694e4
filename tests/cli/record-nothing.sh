# SPDX-License-Identifier: MIT
# When nothing is recorded, record says why, and earlier data survives.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
hotorder record -- ./prog
gcc prog.c -o plain
instrument gcc prog.c -static -o static
exits 0 hotorder record -- ./plain
contains err 'not instrumented.*-finstrument-functions'
exits 0 hotorder record -- ./static
contains err 'statically linked'
exits 1 hotorder report
contains err 'nothing was recorded'
equal "$(counts -i hotorder.data.old)" 'main=1 work=3'

instrument gcc prog.c -fsanitize=address -o sanitised
hotorder record -- ./sanitised
equal "$(counts)" 'main=1 work=3'
