# SPDX-License-Identifier: MIT
# A measured program keeps its threads, children, signal handlers, streams and status.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need_measure
cat >prog.c <<'END'
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#define PAGE(name) __attribute__((noinline, aligned(4096))) void name(void) { __asm__ volatile(""); }
PAGE(extra) PAGE(in_handler) PAGE(in_thread) PAGE(last)
static sigjmp_buf back;
static void on_fault(int number) { in_handler(); siglongjmp(back, 1); }
static void *thread(void *chosen) { in_thread(); if (chosen) extra(); return NULL; }
int main(int argc, char **argv)
{
#define IS(word) (!strcmp(argv[1], word))
	pthread_t threads[8];
	sigset_t all;
	int status;
	void *library = dlopen("./plugin.so", RTLD_NOW);

	((void (*)(void))dlsym(library, "plugin"))();
	dlclose(library);
	signal(SIGSEGV, on_fault);
	for (int i = 0; i < 2; i++)
		if (!sigsetjmp(back, 1))
			*(volatile int *)8 = 0;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	for (int i = 0; i < 8; i++)
		pthread_create(&threads[i], NULL, thread, IS("thread") ? "" : NULL);
	for (int i = 0; i < 8; i++)
		pthread_join(threads[i], NULL);
	if (!fork()) {
		if (IS("child") || IS("exec") || IS("killed"))
			extra();
		if (IS("exec"))
			execlp("true", "true", NULL);
		if (IS("killed"))
			raise(SIGKILL);
		_exit(0);
	}
	wait(&status);
	last();
	return status != (IS("killed") ? SIGKILL : 0) || system("true");
}
END
echo 'void plugin(void) {}' | gcc -shared -fPIC -xc - -o plugin.so
gcc -O1 -fno-toplevel-reorder prog.c -o prog -pthread
base=$(measured pages ./prog nowhere)
equal "$(jq '.modules[] | select(.path | test("plugin")) | .pages' measured.json)" 1
for place in thread child exec killed; do
	equal "$(measured pages ./prog $place)" $((base + 1))
done

# The end of a child must not interrupt a wait, but a signal that has a handler must.
cat >waiter.c <<'END'
#include <errno.h>
#include <signal.h>
#include <sys/epoll.h>
#include <unistd.h>
static void on_alarm(int number) {}
int main(void)
{
	struct epoll_event event;
	int poll = epoll_create1(0);

	if (!fork())
		return usleep(50000);
	if (epoll_wait(poll, &event, 1, 300))
		return 1;
	signal(SIGALRM, on_alarm);
	ualarm(50000, 50000);
	return epoll_wait(poll, &event, 1, 60000) != -1 || errno != EINTR;
}
END
gcc waiter.c -o waiter
exits 0 hotorder measure -- ./waiter

echo input | exits 7 hotorder measure -o table -- sh -c 'cat; echo complaint >&2; exit 7'
equal "$(cat out err | xargs)" 'input complaint'
contains table PAGES
exits 143 hotorder measure -- sh -c 'kill $$'
exits 127 hotorder measure -- ./missing
exits 126 hotorder measure -- ./prog.c
exits 125 hotorder measure -o missing/table -- touch ran
[ ! -e ran ] || fail 'the command ran though its result could not be written'

# The result never takes the place of what is measured.
cp "$(type -P touch)" victim
ln -s victim alias
for command in '-o victim ./victim ran' '-o alias victim ran' '-o victim --baseline ./victim touch ran' \
	'-o victim env ./victim wrapped'; do
	# shellcheck disable=SC2086 # several words
	PATH=$PWD:$PATH refuses 125 hotorder measure $command
	contains err 'would overwrite the binary'
	cmp victim "$(type -P touch)"
	test ! -e ran
done

# A stop, a signal that is sent to us, and a process that outlives the command.
hotorder measure -o table -- sh -c 'trap "exit 9" TERM; echo $$ >pid; kill -STOP $$; touch resumed
	(touch started; until [ -e finished ]; do sleep 0.05; done; touch survived) & wait' &
is_stopped() { [ -s pid ] && grep -q '^State:.[tT]' "/proc/$(cat pid)/status" && sleep 0.3; }
wait_until is_stopped
[ ! -e resumed ] || fail 'the command did not stay stopped'
resume() { kill -CONT "$(cat pid)" && test -e resumed; }
wait_until resume
wait_until test -e started
kill $!
exits 9 wait $!
touch finished
wait_until test -e survived
