/* SPDX-License-Identifier: MIT */
/*
 * A .preinit_array entry, which sees no environ, and a library's constructor run before ours.
 *
 * build: $CC -DLIB -shared -fPIC $SRC -o libp.so
 * build: $CC $SRC -o t -L. -lp -Wl,-rpath,'$ORIGIN'
 * expect: main=1 pre=1 lib_ctor=1 early=3 api=1
 */
#include "common.h"
#ifdef LIB

LEAF(early)

LEAF(api)

__attribute__((constructor)) NOINLINE void lib_ctor(void)
{
	CALL(3, early);
}
#else
void api(void);
LEAF(pre)

__attribute__((section(".preinit_array"), used)) static void (*pre_p)(void) = pre;

int main(void)
{
	api();
	return 0;
}
#endif
