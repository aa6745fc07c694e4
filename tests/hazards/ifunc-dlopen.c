/* SPDX-License-Identifier: MIT */
/*
 * An ifunc resolver runs inside dlopen, which finds its library by the caller's RUNPATH.
 *
 * build: mkdir -p plugins
 * build: $CC -DLIB -shared -fPIC $SRC -o plugins/libp.so
 * build: $CC $SRC -o t -Wl,--enable-new-dtags,-rpath,'$ORIGIN/plugins'
 * expect: main=1 pick=1 api=5 impl=5
 */
#include "common.h"

#ifdef LIB
LEAF(impl)

NOINLINE void (*pick(void))(void)
{
	return syscall(SYS_getpid) > 0 ? impl : NULL;
}

void chosen(void) __attribute__((ifunc("pick"), visibility("hidden")));

void api(void)
{
	chosen();
}
#else
int main(void)
{
	void (*api)(void) = (void (*)(void))dlsym(dlopen("libp.so", RTLD_NOW), "api");
	CALL(5, api);
	return 0;
}
#endif
