# SPDX-License-Identifier: MIT
# On overlayfs, as in a container, a lock ends with its descriptor. A live run must still be kept.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"
in_own_mounts --pid --fork --mount-proc

mkdir layers merged
mount -t tmpfs none layers
mkdir layers/{lower,upper,work}
mount -t overlay -o lowerdir=layers/lower,upperdir=layers/upper,workdir=layers/work none merged
leave_overlay() {
	cd "$scratch" && umount merged layers
}
at_exit leave_overlay
mkfifo gate
cd merged
simple_program
cat >long.c <<'END'
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
__attribute__((noinline)) void late(void) { __asm__ volatile(""); }
int main(int argc, char **argv)
{
	if (argc > 1 && (fork() || prctl(PR_SET_DUMPABLE, 0)))
		return 0;
	puts("ready");
	fflush(stdout);
	getchar();
	late();
	return puts("done") < 0;
}
END
instrument gcc long.c -o long
gcc -O2 long.c -o release

# survives WHILE-IT-RUNS COMMAND...
survives() {
	rm -rf hotorder.data* said
	"${@:2}" <>../gate >said &
	wait_until grep -qs ready said
	$1
	echo >../gate
	wait $!
	wait_until grep -qs "done" said
}

another_run() {
	preload ./prog >/dev/null
}

# Without this capability, root cannot read the mappings of a process that is not dumpable.
blind_run() {
	setpriv --bounding-set -sys_ptrace env LD_PRELOAD="$RUNTIME" ./prog >/dev/null
}

inner_run() {
	preload unshare --pid --fork --mount-proc ./prog >/dev/null
}

survives another_run preload env HOTORDER_LOG=1 ./long
equal "$(field late calls) $(hotorder log | grep -c late,) $(find . -name '*.record')" '1 1 '
for other in blind_run inner_run; do
	survives $other preload ./long daemon
	equal "$(field late calls)" 1
done
survives 'sleep 1.3' hotorder record -q ./long
equal "$(field late calls)" 1

# Containers allow no code in /dev/shm, so the recorder's own files go on the overlay.
mount -t tmpfs -o noexec none /dev/shm
TMPDIR=$PWD survives 'sleep 1.3' hotorder record -q --no-rebuild ./release
equal "$(field late hits)" 1
