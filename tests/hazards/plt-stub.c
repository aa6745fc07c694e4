/* SPDX-License-Identifier: MIT */
/*
 * The executable is not PIE and takes a library function's address, which is then a PLT stub.
 *
 * build: $CC -DLIB -shared -fPIC $SRC -o libp.so
 * build: $CC $SRC -o t -L. -lp -Wl,-rpath,'$ORIGIN' -fno-pie -no-pie
 * expect: main=1 shared=7
 */
#include "common.h"

#ifdef LIB
LEAF(shared)
#else
void shared(void);
void (*volatile pointer)(void);

int main(void)
{
	pointer = shared;
	CALL(4, pointer);
	CALL(3, shared);
	return 0;
}
#endif
