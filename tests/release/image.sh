# SPDX-License-Identifier: MIT
# The processes of a large program map one patched copy of its code and its stubs, and count alike.
# They do not if one of their modules may look the program up in /proc.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

cat >large.c <<'END'
#include <stdio.h>
#include <stdlib.h>
static volatile int total;
__attribute__((noinline)) void step(int by) { total += by; }
void ballast(void) { __asm__ volatile(".fill 9 << 20, 1, 0x90"); }
int main(int argc, char **argv)
{
	for (int i = 0; i < 10; i++)
		step(i);
	return total != 45 || system(argv[1]);
}
END

# check COPIES OPTION...: the last of three processes maps so many of the recording's files as code.
check() {
	gcc -O2 large.c -o large "${@:2}"
	# shellcheck disable=SC2016 # for the shells that the program starts
	exits 0 hotorder record --no-rebuild --calls --module large -- sh -ec \
		'./large true; ./large true; ./large "grep -c r-xp.*hotorder-jumps /proc/\$PPID/maps"'
	equal "$(cat out)" "$1"
	equal "$(field step calls) $(field main calls)" '30 3'
}

check 2 -pie
check 2 -fno-pie -no-pie

cat >where.c <<'END'
#include <stdio.h>
#include <string.h>
int where(void *code)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	void *start, *end;
	char line[1000];

	while (fgets(line, sizeof(line), maps))
		if (sscanf(line, "%p-%p", &start, &end) == 2 && start <= code && code < end)
			return fputs(strchr(line, '/'), stdout) < 0;
	return 1;
}
END
cat >curious.c <<'END'
#include <dlfcn.h>
#include <pthread.h>
static volatile int total, is_done;
__attribute__((noinline)) void step(void) { total++; }
void ballast(void) { __asm__ volatile(".fill 9 << 20, 1, 0x90"); }
static void *spin(void *unused) { while (!is_done) ; return unused; }
int main(int argc, char **argv)
{
	pthread_t thread;
	int (*where)(void *);

	pthread_create(&thread, 0, spin, 0);
	step();
	where = dlsym(dlopen(argv[1], RTLD_NOW), "where");
	step();
	is_done = 1;
	return pthread_join(thread, 0) || where(main);
}
END

# finds_itself LIBRARY OPTION...: it opens that library, or itself, while another thread runs.
finds_itself() {
	gcc -O2 -pthread curious.c -o curious "${@:2}"
	alike --calls -- sh -ec "for _ in 1 2 3; do ./curious $1; done"
	equal "$(sort -u out)" "$PWD/curious"
	equal "$(field step calls)" 6
}

gcc -shared -fPIC where.c -o libwhere.so
finds_itself '' where.c -rdynamic
finds_itself '' -Wl,--no-as-needed ./libwhere.so
finds_itself ./libwhere.so -pie
finds_itself ./libwhere.so -fno-pie -no-pie

# What a program has done to the mapping of its code stays, whatever it loads afterwards.
cat >careful.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
extern char _init[], _fini[];
void ballast(void) { __asm__ volatile(".fill 9 << 20, 1, 0x90"); }
int main(int argc, char **argv)
{
	char command[200];
	return CHANGE || !dlopen("./libwhere.so", RTLD_NOW) ||
	       !sprintf(command, "grep -A99 ^%lx- /proc/%d/%s | grep -m1 VmFlags", (long)_init, getpid(), argv[1]) ||
	       system(command);
}
END
for change in 'mprotect(_init, _fini + 1 - _init, PROT_EXEC)' 'mlock(_init, 4096)' \
	'madvise(_init, _fini + 1 - _init, MADV_RANDOM)'; do
	gcc -O2 -pie -DCHANGE="$change" careful.c -o careful
	alike --module careful -- sh -ec 'for _ in 1 2 3; do ./careful smaps; done'
	contains err 'careful changed the mapping of its code'
done

need_m32
check 1 -m32 -pie
gcc -m32 -shared -fPIC where.c -o libwhere.so
finds_itself ./libwhere.so -m32
