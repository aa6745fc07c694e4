# SPDX-License-Identifier: MIT
# After an attach with jumps, the process needs none of ours, and a normal end leaves no trace.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

# What the process has mapped, but for the stacks and heaps that come and go.
code_maps() {
	matching -E 'r-xp|hotorder' "/proc/$server/maps"
}

for flags in -m32 -static -pie; do
	[ $flags != -m32 ] || need_m32
	build server $flags 2>warnings
	start_server
	code_maps >before
	attach --calls
	wait_until is_free "$server"
	ask call
	ask call
	detach
	equal "$(field on_request calls)" 2
	code_maps | diff before -
	stop_server
done

# Once it is patched, it is not stopped again while nothing changes.
start_server steady
attach
wait_until has_state "$server" S
switches=$(status_of "$server" voluntary_ctxt_switches)
sleep 0.3
equal "$(status_of "$server" voluntary_ctxt_switches)" "$switches"
detach
stop_server

# All of ours are killed, at any moment up to the end of the restoring. That stops the process
# for a moment, and so a wait may then end early, as it does after SIGSTOP.
MAY_BE_INTERRUPTED=1 start_server
for ((round = 0; round < 30; round++)); do
	attach --interval 1 -o data-$round
	keeper=$(keeper_of "$recorder")
	((round % 3 == 0)) || kill -TERM "$keeper"
	for ((spin = 0; spin < round * 20; spin++)); do :; done
	kill -KILL "$recorder" "$keeper" || true
	wait "$recorder" || true
	wait_until is_free "$server"
	ask call
done

# The next recording takes over the jumps that were left.
attach --calls
kill -KILL "$(keeper_of "$recorder")" "$recorder"
wait "$recorder" || true
attach --calls -o again
ask call
detach
equal "$(field on_request calls -i again)" 1
stop_server

# A child that outlives the recording gets its code back too.
cat >parent.c <<-'END'
	#include <signal.h>
	#include <stdio.h>
	#include <stdlib.h>
	#include <sys/prctl.h>
	#include <unistd.h>
	void on_signal(int number) { if (!fork()) dprintf(1, "%d\n", getpid()), system("./slow"); }
	int main(void)
	{
		prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
		signal(SIGUSR1, on_signal);
		for (dprintf(1, "ready\n");;) pause();
	}
END
gcc -w parent.c -o parent
echo 'int usleep(int), puts(char *); int main(void) { usleep(700000); return !puts("slept"); }' | gcc -xc - -o slow
./parent >lines &
server=$!
wait_until test -s lines
attach
kill -USR1 "$server"
wait_until grep -q slept lines
child=$(sed -n 2p lines)
contains "/proc/$child/maps" hotorder-jumps
detach
lacks "/proc/$child/maps" hotorder-jumps
contains attach.err 'skipped slow: started by the process of -p; --traps'
kill "$child" "$server"
