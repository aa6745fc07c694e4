# SPDX-License-Identifier: MIT
# C++ keeps its exceptions and the order of its initialisers, and its inline functions move.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

cat >dive.h <<'END'
#include <cstdio>
struct Note {
	const char *name;
	__attribute__((noinline)) Note(const char *text) : name(text) { printf("+%s ", name); }
	__attribute__((noinline)) ~Note() { printf("-%s ", name); }
};
template <int depth> __attribute__((noinline)) int dive(int x)
{
	Note note("dive");
	if constexpr (depth > 0)
		return dive<depth - 1>(x) + 1;
	throw x;
}
END
echo '#include "dive.h"
Note late __attribute__((init_priority(900))) ("late"), one("one");
int shallow(int x) { try { return dive<2>(x); } catch (int) { return puts("caught"); } }' >one.cc
echo '#include "dive.h"
Note early __attribute__((init_priority(200))) ("early"), two("two");
extern "C" void run_hot(); int shallow(int);
int main(int argc, char **) { run_hot(); shallow(argc); try { dive<4>(argc); } catch (int) {} }' >two.cc

for compiler in g++ clang++; do
	release $compiler -std=c++17 -c one.cc two.cc
	for linker in "${linkers[@]}"; do
		orders $compiler -fuse-ld="$linker" fill.o one.o two.o -Wl,--fatal-warnings
		gathered prog '_Z4diveILi.EEii|_Z7shallowi|_GLOBAL__sub_I_[a-z_.]*'
	done
done

# clang gives a function that cannot return no bytes, so it shares an initialiser's address.
echo 'int puts(const char *); void run_hot(void);' >empty.c
for i in 1 2 3 4 5 6; do
	echo "void never_$i(void) { __builtin_unreachable(); }
	__attribute__((constructor)) static void begin_$i(void) { puts(\"$i\"); }" >>empty.c
done
release clang -c empty.c
for linker in "${linkers[@]}"; do
	orders clang -fuse-ld="$linker" empty.o main.o fill.o
done
