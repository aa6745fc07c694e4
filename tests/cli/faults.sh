# SPDX-License-Identifier: MIT
# Under a limit or without the tool, the program runs on, and one line says what was lost.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
many_program

# runs_on PATTERN COMMAND...; the pipe keeps a file size limit away from the output.
runs_on() {
	rm -rf hotorder.data
	"${@:2}" 2>&1 | cat >all
	equal "$(grep -v '^hotorder: ' all) $(grep -c '^hotorder: ' all)" 'done 1'
	contains all "$1"
}
limited() {
	LD_PRELOAD=$RUNTIME prlimit "$@"
}

runs_on 'not recorded.*file size limit' limited --fsize=0 ./prog
hotorder info >described
contains described incomplete
runs_on 'not counted.*file size limit' limited --fsize=200000 ./many
exits 0 hotorder report --format json
contains err 'incomplete.*file size limit'
equal "$(jq '[.functions[].calls, .losses[].calls] | add' out)" 8194
runs_on 'address space limit' limited --as=6000000 ./many
hotorder info >described
contains described 'incomplete'

rm -r hotorder.data
exits 0 limited --as=200000000 --fsize=20000000 ./many
equal "$(cat err) $(field leaf calls)" ' 4096'

runs_on 'not recorded.*Not a directory' preload env HOTORDER_DIR=prog.c/data ./prog

# A tool that is only on PATH is not ours to run.
mkdir -p lone/lib lone/bin
cp "$RUNTIME" lone/lib
install -m 644 /dev/null lone/bin/hotorder
runs_on 'cannot run the hotorder command' env LD_PRELOAD="$PWD/lone/lib/libhotorder.so.0" ./prog
equal "$(ls hotorder.data) $(counts)" 'raw main=1 work=3'

# The line goes neither to a closed pipe's detriment, nor into a file that took over descriptor 2.
HOTORDER_DIR=prog.c/data preload ./prog 2> >(exec true) >/dev/null
echo '#include <fcntl.h>
#include <unistd.h>
int main(void) { close(2); return open("own", O_WRONLY | O_CREAT, 0600) != 2; }' >reuse.c
instrument gcc reuse.c -o reuse
LD_PRELOAD=$PWD/lone/lib/libhotorder.so.0 ./reuse
empty own
