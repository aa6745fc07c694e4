# SPDX-License-Identifier: MIT
# record passes a signal on once, and its own death loses nothing.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

cat >prog.c <<'END'
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
void on_signal(int number) {}
int main(void)
{
	FILE *ready = fopen("ready.new", "w");
	signal(SIGUSR1, on_signal);
	signal(SIGRTMIN, on_signal);
	signal(SIGINT, SIG_DFL);
	fprintf(ready, "%d\n", getpid());
	fclose(ready);
	rename("ready.new", "ready");
	for (int i = 0; i < 3000 && access("stop", F_OK); i++)
		usleep(10000);
	return 0;
}
END
instrument gcc prog.c -o prog
start() {
	rm -f ready stop
	setsid hotorder record -- ./prog &
	recorder=$!
	wait_until test -e ready
}
handled() {
	[ "$(field on_signal calls)" = "$1" ]
}

start
kill -USR1 $recorder
wait_until handled 1
kill -RTMIN -- -$recorder # to the group, as a terminal would; these queue, so a second would show
wait_until handled 2
kill -TERM $recorder
exits 143 wait $recorder
equal "$(counts -i hotorder.data/profile)" 'main=1 on_signal=2'

start
kill -INT -- -$recorder
exits 130 wait $recorder
equal "$(counts -i hotorder.data/profile)" 'main=1'

start
kill -KILL -- -$recorder
exits 137 wait $recorder
[ ! -e hotorder.data/profile ]
equal "$(counts)" 'main=1'

# The command inherits the signal state that record did.
state=(grep -E '^Sig(Blk|Ign)' /proc/self/status)
equal "$(env --ignore-signal=CHLD,HUP --block-signal=USR2 hotorder record -- "${state[@]}")" \
	"$(env --ignore-signal=CHLD,HUP --block-signal=USR2 "${state[@]}")"
