# SPDX-License-Identifier: MIT
# A program waits for a busy recorder, whatever signals it gets, but not for ever.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

need strace
echo 'int plug(void) { return 0; }' | gcc -x c - -shared -fPIC -o libplug.so
cat >host.c <<-'END'
	#include <dlfcn.h>
	#include <signal.h>
	#include <stdio.h>
	#include <stdlib.h>
	#include <sys/prctl.h>
	#include <sys/time.h>
	#include <unistd.h>
	static int recorder, ticks_left;
	static void tick(int number)
	{
		if (!--ticks_left)
			kill(recorder, SIGCONT);
	}
	int main(int argc, char **argv)
	{
		int (*plug)(void);
		prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
		printf("%d\n", getpid());
		fflush(stdout);
		scanf("%d", &recorder);
		ticks_left = atoi(argv[1]);
		signal(SIGALRM, tick);
		if (ticks_left)
			setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 200 }, { 0, 200 } }, NULL);
		plug = dlsym(dlopen("./libplug.so", RTLD_NOW), "plug");
		return plug() || kill(recorder, SIGCONT);
	}
END
gcc host.c -o host
mkfifo go

# start_host TICKS: it is ready to load its library, and the recorder is stopped.
start_host() {
	: >out
	hotorder record --no-rebuild -- ./host "$1" <>go >out 2>err &
	recorder=$!
	wait_until test -s out
	keeper=$(keeper_of $recorder)
	kill -STOP "$keeper"
	wait_until has_state "$keeper" T
}

start_host 3000
echo "$keeper" >go
wait $recorder
equal "$(ran plug)" plug
lacks err 'unrecorded|not recorded'

# Each pause seems to have run its full time.
start_host 0
strace -p "$(<out)" -e trace=futex -e inject=futex:error=ETIMEDOUT -o /dev/null 2>strace.err &
wait_until grep -qs attached strace.err
echo "$keeper" >go
wait $recorder
equal "$(ran 'main|plug')" main
contains err 'waited 120 s for hotorder, and went on unrecorded'
