# SPDX-License-Identifier: MIT
# A seccomp filter that a program starts under may kill it for any call that it does not make itself.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"
need strace
ulimit -c 0

# confine exec|fork allow|deny NUMBER... -- COMMAND...
cat >confine.c <<'END'
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv)
{
	struct sock_filter code[200] = { BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0) }, *next = code + 1;
	int allows = !strcmp(argv[2], "allow"), forks = !strcmp(argv[1], "fork"), status;
	for (argv += 3; strcmp(*argv, "--"); argv++) {
		*next++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, atoi(*argv), 0, 1);
		*next++ = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, allows ? SECCOMP_RET_ALLOW : SECCOMP_RET_KILL_PROCESS);
	}
	*next++ = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, allows ? SECCOMP_RET_KILL_PROCESS : SECCOMP_RET_ALLOW);
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, 2, &(struct sock_fprog){ next - code, code }))
		return 77;
	if (!forks || !fork())
		return execv(argv[1], argv + 1);
	return wait(&status) < 0 || status;
}
END
gcc confine.c -o confine
cp "$TOP_SRCDIR"/tests/hazards/{common.h,many-callers.s} .
cat >prog.c <<'END'
#include "common.h"
MANY_CALLERS(many)
static void *worker(void *unused) { CALL(1000, leaf); return unused; }
int main(int argc, char **argv)
{
	if (argc > 1) {
		pid_t child;
		run_threads(2, worker);
		child = _Fork();
		CALL(3000000, leaf);
		if (!child)
			_exit(0);
		wait(NULL);
	}
	many();
	return write(1, "done\n", 5) != 5;
}
END
instrument gcc -D_GNU_SOURCE -pthread prog.c -o prog
gcc -x c - -o idle <<'END'
#include <unistd.h>
int main(void) { return write(1, "done\n", 5) != 5; }
END

# calls_of COMMAND...: the numbers of its system calls, up to the start of the tool.
calls_of() {
	strace -fn -b execve -o trace "$@" >/dev/null 2>&1
	sed -nE 's/^[0-9 ]*\[ *([0-9]+)\].*/\1/p' trace | sort -un
}
mapfile -t own < <(calls_of ./prog)
# The loader itself makes one more for the kind of path that `record` preloads.
mapfile -t with_dollar < <(calls_of -E "LD_LIBRARY_PATH=/\$LIB" ./prog)
mapfile -t to_fork < <(calls_of ./confine fork deny -- /bin/true)

# counted COMMAND...
counted() {
	rm -rf hotorder.data*
	exits 0 "$@"
	equal "$(cat out) $(field leaf calls)" "done ${leaves:-4096}"
	equal "$(echo hotorder.data*)" hotorder.data
}

for launcher in preload 'hotorder record -q --' 'hotorder record -q --log --' 'preload env HOTORDER_LOG=timed'; do
	read -ra launch <<<"$launcher"
	if [[ $launcher = preload* ]]; then allowed=("${own[@]}"); else allowed=("${own[@]}" "${with_dollar[@]}"); fi
	counted "${launch[@]}" ./confine exec allow "${allowed[@]}" -- ./prog
	empty err
	counted "${launch[@]}" ./confine fork allow "${allowed[@]}" "${to_fork[@]}" -- ./prog
	[[ $launcher != *[lL][oO][gG]* ]] || equal "$(hotorder log | grep -c leaf,)" 4096
done
rm -r hotorder.data
exits 0 preload ./confine exec allow "${own[@]}" -- ./idle
equal "$(cat out err) $(echo hotorder.*)" 'done hotorder.*'

# Threads and forks still have counters of their own.
mapfile -t with_threads < <(for _ in 1 2 3 4 5; do calls_of ./prog threads; done | sort -un)
leaves=6006096 counted preload ./confine exec allow "${with_threads[@]}" 202 -- ./prog threads

# Under a filter that the parent has too, the runtime tries its calls. It must not forget one.
mapfile -t ours < <(calls_of -E "LD_PRELOAD=$RUNTIME" -E HOTORDER_LOG=timed ./prog |
	grep -vxFf <(printf '%s\n' "${own[@]}" "${to_fork[@]}"))
[ ${#ours[@]} -gt 15 ]
for number in "${ours[@]}"; do
	counted preload env HOTORDER_LOG=timed ./confine fork deny "$number" -- ./prog
done

# Nothing shows that the first process of a namespace may fork.
fork_call=$(gcc -E -P -x c - <<<$'#include <sys/syscall.h>\nSYS_clone' | tail -n 1)
if unshare -rpf --mount-proc true; then
	counted preload unshare -rpf --mount-proc ./confine exec deny "$fork_call" -- ./prog
else
	skip_part "this user cannot make a PID namespace"
fi

# Nor can a message be written where that could raise a signal.
HOTORDER_DIR=prog.c/data exits 0 preload ./confine exec deny 9999 -- ./prog
contains err 'not recorded.*Not a directory'
exec {closed}> >(exec true)
wait $!
HOTORDER_DIR=prog.c/data preload ./confine exec deny 9999 -- ./prog 2>&$closed >/dev/null

# A wide filter, such as a container's, changes nothing: the results are there at exit.
for way in 'preload ./confine fork' 'preload env HOTORDER_TRUST_SECCOMP=1 ./confine exec'; do
	rm -r hotorder.data
	$way deny 9999 -- ./prog >/dev/null
	contains hotorder.data/prog.ld leaf
done

# Under `record`, nothing lies between the program's last call and its exit.
hotorder record -q -- strace -o trace ./prog >/dev/null
equal "$(tail -n 3 trace | cut -d'(' -f1 | head -n 2 | xargs)" 'write exit_group'

# A release cannot be given its jumps with so few calls, so it is left alone, and the summary says so.
exits 0 hotorder record --no-rebuild -- ./confine exec allow "${own[@]}" "${with_dollar[@]}" -- ./idle
contains err 'under a seccomp filter are not recorded'
for way in './confine exec deny 9999 -- /usr/bin/env hotorder record --no-rebuild' \
	'env HOTORDER_TRUST_SECCOMP=1 hotorder record --no-rebuild ./confine exec deny 9999 --'; do
	read -ra launch <<<"$way"
	exits 0 "${launch[@]}" ./idle
	lacks err seccomp
	equal "$(field main hits --module idle)" 1
done
