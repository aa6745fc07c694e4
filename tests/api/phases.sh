# SPDX-License-Identifier: MIT
# A program can record only its start-up or only its steady state, and mark the point between.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

cat >prog.c <<'END'
#include <hotorder.h>
#define FUNCTION(name) __attribute__((noinline)) void name(void) { __asm__ volatile(""); }
FUNCTION(start) FUNCTION(steady) FUNCTION(both)
int main(int argc, char **argv)
{
	start();
	both();
	hotorder_mark("ready = yes");
	argc > 1 ? hotorder_pause() : hotorder_resume();
	for (int i = 0; i < 5; i++) { steady(); both(); }
	return 0;
}
END
link_with_runtime gcc -finstrument-functions prog.c -o prog
hotorder record --paused -- ./prog
equal "$(counts)" 'both=5 steady=5'
hotorder record -- sh -c './prog pause; ./prog pause'
equal "$(counts)" 'both=2 main=2 start=2'
hotorder info >described
contains described 'ready = yes: 2 times, first after 3 functions'
