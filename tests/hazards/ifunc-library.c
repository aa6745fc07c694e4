/* SPDX-License-Identifier: MIT */
/*
 * A library's ifunc resolver runs before we have been relocated ourselves.
 *
 * build: $CC -DLIB -shared -fPIC $SRC -o libp.so -Wl,-z,now
 * build: $CC $SRC -o t -L. -lp -Wl,-rpath,'$ORIGIN'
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
void api(void);

int main(void)
{
	CALL(5, api);
	return 0;
}
#endif
