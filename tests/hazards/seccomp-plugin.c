/* SPDX-License-Identifier: MIT */
/*
 * A host that is not instrumented sets a filter as ctypes would, and only then loads a plugin.
 *
 * build: $CC -DPLUGIN -shared -fPIC $SRC -o plugin.so; gcc -D_GNU_SOURCE -w $SRC -o t
 * expect: work=1
 * jumps: may have loaded libraries that are not recorded
 */
#include "common.h"
#include "sandbox.h"

#ifdef PLUGIN
LEAF(work)
#else
int main(void)
{
	struct sock_filter code[] = FILTER(KILL, SYS_rt_sigprocmask, SYS_flock);
	struct sock_fprog program = { sizeof(code) / sizeof(*code), code };
	int (*control)(int, ...) = (int (*)(int, ...))dlsym(dlopen("libc.so.6", RTLD_NOW), "prctl");

	if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) ||
	    control(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &program))
		return SKIP;
	((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "work"))();
	return 0;
}
#endif
