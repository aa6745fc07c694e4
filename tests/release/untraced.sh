# SPDX-License-Identifier: MIT
# With jumps there is no tracer, and nothing is left behind. What they cannot reach is named.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

plain_program
cat >status.c <<-'END'
	#include <signal.h>
	#include <stdio.h>
	#include <stdlib.h>
	#include <string.h>
	#include <sys/ptrace.h>
	#include <sys/wait.h>
	#include <unistd.h>
	extern void *__libc_stack_end; /* of which the program gets a copy */
	__attribute__((noipa)) int last_words(void) { return !__libc_stack_end; }
	int main(int argc, char **argv)
	{
		char line[256];
		FILE *status = fopen("/proc/self/status", "r");
		while (fgets(line, sizeof(line), status))
			if (!strncmp(line, "TracerPid", 9) || !strncmp(line, "Sig", 3) && line[3] != 'Q')
				fputs(line, stdout);
		fflush(stdout);
		if (!fork()) _exit(ptrace(PTRACE_TRACEME, 0, 0, 0));
		wait(&argc);
		if (last_words() || argc || argv[1]) raise(argv[1] ? atoi(argv[1]) : SIGABRT);
	}
END
for flags in -pie '-no-pie -fno-pie' -static '-fsanitize=address -no-pie' -fsanitize=address; do
	# shellcheck disable=SC2086 # several words
	gcc -O2 $flags status.c -o status
	alike -- ./status
	contains out '^TracerPid:.0$'
	equal "$(ran last_words)" last_words
done
alike --exits 137 -- ./status 9
equal "$(ran last_words)" last_words
lacks err 'its own code'
alike --exits 134 -- ./status 6
contains err 'copies or checks its own code.*--skip GLOB'

# shellcheck disable=SC2016 # for the inner shell
hotorder record --no-rebuild -- sh -c './prog >/dev/null; echo "$HOTORDER_BOARD"' >board
contains board hotorder-jumps
[ ! -e "$(dirname "$(<board)")" ]

# The program does not need the recorder.
mkfifo go
hotorder record --no-rebuild -- sh -c 'echo ready; read -r _ <go; ./prog' >out 2>err &
wait_until grep -q ready out
kill -KILL "$(keeper_of $!)"
echo >go
wait $!
contains out 'done'
contains err 'recorder was killed'

# Each of these waits until the recorder has had a look at it.
echo 'int usleep(int); int main(void) { return usleep(700000); }' >slow.c
gcc slow.c -o bare
gcc -static slow.c -o whole
children='env -i ./bare & ./whole; wait'
exits 0 hotorder record --no-rebuild -- sh -c "$children"
contains err 'skipped bare: started without our environment; --traps'
contains err 'skipped whole: static.*--traps'
contains err 'nothing was recorded'
exits 0 hotorder record --no-rebuild --traps -- sh -c "$children"
equal "$(modules)" 'bare whole'

# An installation whose path has a space.
mkdir -p 'a b'/{bin,libtrace/hotorder}
cp "$(command -v hotorder)" 'a b/bin'
cp "$RUNTIME" 'a b/libtrace'
cp -r "${RUNTIME%/*}/hotorder/agent" 'a b/libtrace/hotorder'
exits 0 'a b/bin/hotorder' record --no-rebuild -- ./prog
equal "$(ran work)" work

# A library that the agent must not or cannot ask about.
echo 'int plug(void) { return 1; }' | gcc -x c - -shared -fPIC -o libplug.so -nostartfiles
printf '%s\n' "#include \"$TOP_SRCDIR/tests/hazards/sandbox.h\"" 'int main(void) {
	return filter_calls(KILL, SYS_pwrite64, SYS_fcntl) || !dlopen("./libplug.so", RTLD_NOW); }' >caged.c
gcc caged.c -o caged
alike -- ./caged
contains err 'caged may have loaded libraries that are not recorded'
echo 'int setrlimit(int, long *); void *dlopen(const char *, int);
	int main(void) { return setrlimit(7, (long[]){ 4, 4 }) || !dlopen("./libplug.so", 2); }' >cramped.c
gcc cramped.c -o cramped
exits 0 hotorder record --no-rebuild -- bash -c 'exec ./cramped 3>&-'
contains err 'cramped is not recorded whole: .*Too many open files'
exits 0 hotorder record --no-rebuild -- bash -c 'exec 3>&-; ulimit -n 4; exec ./prog'
contains err 'prog is not recorded whole: .*Too many open files'

need go
cat >tasks.go <<-'END'
	package main
	import ("fmt"; "sync")
	//go:noinline
	func deep(n int) int { if n == 0 { return 0 }; return deep(n-1) + 1 }
	//go:noinline
	func load(p *int) int { return *p }
	func main() {
		var all sync.WaitGroup
		for i := 0; i < 100; i++ { all.Add(1); go func() { deep(10000); all.Done() }() }
		all.Wait()
		defer func() { fmt.Println(recover() != nil) }()
		load(nil)
	}
END
for machine in amd64 386; do
	GOARCH=$machine GOCACHE=$scratch/cache GOFLAGS='' CGO_ENABLED=0 go build -o tasks tasks.go
	alike -- ./tasks
	equal "$(ran 'main[.](main|deep)')" 'main.main main.deep'
done
