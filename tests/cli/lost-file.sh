# SPDX-License-Identifier: MIT
# A program outlives a record or log that is cut short, or that the disk can no longer hold.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"
in_own_mounts --
ulimit -c 0

cp "$TOP_SRCDIR"/tests/hazards/{common.h,many-callers.s} .
cat >prog.c <<'END'
#include "common.h"
MANY_CALLERS(many)
static void on_fault(int number) { _exit(9); }
static void *worker(void *unused)
{
	many();
	puts("ready");
	fflush(stdout);
	getchar();
	CALL(20, many);
	return unused;
}
int main(int argc, char **argv)
{
	sigset_t all;
	sigfillset(&all);
	if (!strcmp(argv[1], "handles"))
		signal(SIGBUS, on_fault);
	if (!strcmp(argv[1], "blocks"))
		pthread_sigmask(SIG_BLOCK, &all, NULL);
	if (!strcmp(argv[1], "is-given")) {
		pthread_attr_t blocked;
		pthread_t thread;
		pthread_attr_init(&blocked);
		pthread_attr_setsigmask_np(&blocked, &all);
		pthread_create(&thread, &blocked, worker, NULL);
		pthread_join(thread, NULL);
	} else {
		run_threads(1, worker);
	}
	return puts("done") < 0;
}
END
instrument gcc -D_GNU_SOURCE -pthread prog.c -o prog
mkfifo gate
mkdir disk
mount -t tmpfs -o size=40m,nr_inodes=30 none disk
unmount() {
	umount disk
}
at_exit unmount
export HOTORDER_DIR=$PWD/disk/data

# suffers HARM SUFFIX COMMAND...
suffers() {
	rm -rf disk/* out
	"${@:3}" <>gate >out 2>err &
	wait_until grep -qs ready out
	$1 "$HOTORDER_DIR"/raw/*."$2"
	echo >gate
	wait $!
	rm -f disk/ballast*
	equal "$(xargs <out) $(grep -c 'is lost from here on' err)" 'ready done 1'
}

cut_short() {
	truncate -s 0 "$1"
}

# A copy-on-write disk needs new space for a page that it has already stored.
needs_new_space() {
	fallocate --punch-hole --offset 32k --length 30m "$1"
	head -c 50m /dev/zero >disk/ballast 2>/dev/null || [ -s disk/ballast ]
}

cannot_even_make_a_file() {
	needs_new_space "$1"
	touch disk/ballast{1..30} 2>/dev/null || [ -e disk/ballast1 ]
}

suffers cannot_even_make_a_file record preload ./prog plain
hotorder info >described
contains described incomplete

for habit in plain handles blocks is-given; do
	for launcher in preload 'hotorder record --' 'hotorder record --log --'; do
		read -ra launch <<<"$launcher"
		suffers cut_short record "${launch[@]}" ./prog $habit
		hotorder info >described
		contains described 'missing: .*cut short'
		equal "$(find disk -name '*.record')" ''
	done
	suffers needs_new_space record preload ./prog $habit
	hotorder info >described
	contains described incomplete
	suffers cut_short stream preload env HOTORDER_LOG=timed ./prog $habit
	equal "$(field leaf calls)" $((21 * 4096))
done
