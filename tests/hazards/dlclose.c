/* SPDX-License-Identifier: MIT */
/*
 * After dlclose, another library is loaded at the same address.
 *
 * build: $CC -DLIB=from_a -shared -fPIC $SRC -o liba.so
 * build: $CC -DLIB=from_b -shared -fPIC $SRC -o libb.so
 * build: $CC $SRC -o t
 * expect: main=1 use=2 from_a=3 from_b=5
 */
#include "common.h"
#ifdef LIB

LEAF(LIB)

#else
NOINLINE void *use(const char *so, const char *s, int n)
{
	void *h = dlopen(so, RTLD_NOW);
	if (!h)
		exit(1);
	void (*p)(void) = (void (*)(void))dlsym(h, s);
	CALL(n, p);
	dlclose(h);
	return (void *)p;
}

int main(void)
{
	void *a = use("./liba.so", "from_a", 3), *b = use("./libb.so", "from_b", 5);
	return a == b ? 0 : SKIP;
}
#endif
