/* SPDX-License-Identifier: MIT */
/*
 * Two threads load and unload two libraries, which keep taking each other's addresses.
 *
 * build: $CC -DLIB=from_a -shared -fPIC $SRC -o liba.so
 * build: $CC -DLIB=from_b -shared -fPIC $SRC -o libb.so -Wl,--build-id=none
 * build: $CC $SRC -o t
 * expect: main=1 from_a=6300 from_b=6300 on_unload=600
 */
#include "common.h"

#ifdef LIB
LEAF(LIB)

__attribute__((destructor)) static void on_unload(void)
{
	LIB();
}
#else
static void *use(void *letter)
{
	char file[] = "./lib?.so", name[] = "from_?";
	file[5] = name[5] = *(char *)letter;
	for (int i = 0; i < 300; i++) {
		void *library = dlopen(file, RTLD_NOW);
		void (*function)(void) = (void (*)(void))dlsym(library, name);
		CALL(20, function);
		dlclose(library);
	}
	return NULL;
}

int main(void)
{
	pthread_t thread;
	pthread_create(&thread, NULL, use, "a");
	use("b");
	return pthread_join(thread, NULL);
}
#endif
