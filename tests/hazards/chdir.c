/* SPDX-License-Identifier: MIT */
/*
 * It opens a library by a relative path, and changes directory before calling it.
 *
 * build: $CC -DLIB -shared -fPIC $SRC -o libp.so
 * build: $CC $SRC -o t
 * expect: main=1 plug=4 after=5
 */
#include "common.h"
#ifdef LIB

LEAF(plug)

#else

LEAF(after)

int main(void)
{
	void *h = dlopen("./libp.so", RTLD_NOW);
	if (!h || chdir("/"))
		return 1;
	void (*p)(void) = (void (*)(void))dlsym(h, "plug");
	CALL(4, p);
	CALL(5, after);
	return 0;
}
#endif
