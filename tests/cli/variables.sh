# SPDX-License-Identifier: MIT
# The variables of a plain preload, good and bad.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
HOTORDER_FINISH=0 HOTORDER_DIR=later HOTORDER_STRATEGY=startup preload ./prog
equal "$(ls later)" raw
HOTORDER_DIR=later hotorder finish
contains later/prog.ld 'by startup'
HOTORDER_DIR=later preload ./prog
contains later/prog.ld 'by startup'

HOTORDER_LOG_FILE=moved.txt preload ./prog
contains moved.txt '^work : call count = 3$'
[ ! -e hotorder.data/calls.log ]

for setting in HOTORDER_INTERVAL={0,-5,1x,99999999999} HOTORDER_STRATEGY=best; do
	exits 0 preload env "$setting" HOTORDER_DIR=bad ./prog
	equal "$(wc -l <err)" 1
	contains err "^hotorder: ${setting%=*}"
	exits 125 env "$setting" hotorder record -- ./prog
	contains err "${setting%=*}"
done
equal "$(counts -i bad)" 'main=5 work=15'

# Also for a program that leaves the directory in which the paths made sense.
echo '#include <unistd.h>
int main(void) { return chdir("/"); }' >leave.c
instrument gcc leave.c -o leave
HOTORDER_DIR=relative LD_PRELOAD=$(realpath --relative-to=. "$RUNTIME") ./leave
contains relative/calls.log '^main : call count = 1$'
