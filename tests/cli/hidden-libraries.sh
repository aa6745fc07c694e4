# SPDX-License-Identifier: MIT
# A library that is opened with RTLD_DEEPBIND is counted, and one from dlmopen is named as missing.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

cat >plug.c <<'END'
int which(void) { return 1; }
__attribute__((constructor)) static void prepare(void) { __asm__ volatile(""); }
int plug(void) { return which(); }
END
cat >prog.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>
int which(void) { return 2; }
#define SAYS(word) strstr(argv[2], word)
int main(int argc, char **argv)
{
	int flags = SAYS("lazy") ? RTLD_LAZY : RTLD_NOW;
	void *library;
	if (SAYS("sandbox"))
		prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	library = SAYS("deep") ? dlopen(argv[1], flags | RTLD_DEEPBIND) : dlmopen(LM_ID_NEWLM, argv[1], flags);
	if (!library)
		return puts(dlerror());
	dprintf(1, "%d\n", ((int (*)(void))dlsym(library, "plug"))());
	if (SAYS("close"))
		dlclose(library);
	if (SAYS("exec"))
		execlp("true", "true", NULL);
	return SAYS("kill") ? raise(SIGKILL) : 0;
}
END
# Only the program's RUNPATH leads to the libraries.
mkdir lib
instrument gcc prog.c -o prog -rdynamic "-Wl,--enable-new-dtags,-rpath,$PWD/lib"
gcc prog.c -o plain "-Wl,--enable-new-dtags,-rpath,$PWD/lib"
instrument gcc -shared -fPIC plug.c -o lib/lazy.so -Wl,-z,lazy
instrument gcc -shared -fPIC plug.c -o lib/now.so -Wl,-z,now,-z,relro -fno-plt
gcc -shared -fPIC plug.c -o lib/bare.so

# runs STATUS PROGRAM LIBRARY HOW: the library keeps its own `which`.
runs() {
	exits "$1" hotorder record -- "${@:2}"
	equal "$(cat out)" 1
	hotorder info >described
}

for library in lazy.so now.so; do
	for how in deep 'deep lazy' 'deep close' 'deep exec'; do
		runs 0 ./prog $library "$how"
		equal "$(counts)" 'main=1 plug=1 prepare=1 which=1'
		contains described 'State: +whole'
	done
done
runs 0 ./plain now.so deep
equal "$(counts)" 'plug=1 prepare=1 which=1'
if [ "$(uname -m)" = x86_64 ]; then
	gcc -O2 -g -fprofile -mfentry -shared -fPIC plug.c -o lib/fentry.so
	runs 0 ./plain fentry.so deep
	equal "$(counts)" 'plug=1 prepare=1 which=1'
fi
runs 0 ./prog now.so 'deep sandbox'
contains described 'missing: .*now.so is not counted: .*RTLD_DEEPBIND'

# One without start files never calls us.
instrument gcc -shared -fPIC -nostartfiles plug.c -o lib/startless.so
for how in deep 'deep lazy close'; do
	runs 0 ./prog startless.so "$how"
	contains described 'missing: .*startless.so is not counted: .*RTLD_DEEPBIND'
done

# A library keeps hooks of its own.
cat >own.c <<'END'
static int entries;
void __cyg_profile_func_enter(void *function, void *site) { entries++; }
void __cyg_profile_func_exit(void *function, void *site) {}
int entered(void) { return entries; }
END
gcc -shared -fPIC own.c -o lib/libown.so -Wl,--hash-style=sysv
echo 'int entered(void); int plug(void) { return entered(); }' >user.c
instrument gcc -shared -fPIC user.c -o lib/user.so -Llib -lown "-Wl,-z,lazy,-rpath,$PWD/lib"
runs 0 ./prog user.so deep
runs 0 ./prog user.so 'deep lazy'

# gprof's start-up still runs.
instrument gcc -pg prog.c -o profiled "-Wl,-rpath,$PWD/lib"
runs 0 ./profiled now.so deep
[ -s gmon.out ]

for program in ./prog ./plain; do
	for how in apart close; do
		runs 0 $program now.so $how
		equal "$(grep -c 'now.so is not counted' described)" 1
		contains described "missing: .*$PWD/lib/now.so is not counted: dlmopen"
		contains err 'now.so is not counted'
	done
done
runs 0 ./prog now.so exec
contains described 'missing: .*now.so is not counted'
runs 137 ./prog now.so kill
contains described 'missing: .*now.so is not counted'
runs 0 ./prog bare.so apart
contains described 'State: +whole'
HOTORDER_DIR=unused exits 0 preload ./plain bare.so apart
[ ! -e unused ]
