# SPDX-License-Identifier: MIT
# A second `record` never moves or removes a recording that is still going on.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

cat >long.c <<'END'
#include <stdio.h>
int main(void) { puts("ready"); fflush(stdout); return getchar() != '\n'; }
END
instrument gcc long.c -o long
simple_program
mkfifo gate

# while_running LAUNCHER...
while_running() {
	rm -rf hotorder.data* said
	"$@" <>gate >said &
	wait_until grep -qs ready said
	for mode in --quiet --no-rebuild; do
		exits 125 hotorder record $mode ./prog
		contains err 'still being recorded into.*--append.*-o'
		equal "$(cat out)" ''
	done
	test ! -e hotorder.data.old
	hotorder record --append ./prog
	echo >gate
	wait $!
}

modules() {
	query 'map(.module) | unique | join(" ")'
}

for launcher in 'hotorder record' 'hotorder record --no-rebuild' preload; do
	# shellcheck disable=SC2086 # it is several words
	while_running $launcher ./long
	equal "$(modules)" 'long prog'
	hotorder record ./prog
	equal "$(modules)" prog
done

# The command has yet to run anything that is recorded.
while_running hotorder record sh -c 'echo ready; read -r line; ./long <<END

END'
equal "$(modules)" 'long prog'
