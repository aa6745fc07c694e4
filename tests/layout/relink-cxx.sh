# SPDX-License-Identifier: MIT
# C++ constructors, templates and static initialisers follow the script.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need g++ clang++
cat >prog.cc <<'END'
#define KEEP __attribute__((noinline))
volatile int sink;
KEEP void never() { sink = 1; }
namespace shapes {
struct C1Box { KEEP C1Box(); KEEP ~C1Box(); };
C1Box::C1Box() { sink = 2; }
C1Box::~C1Box() { sink = 3; }
template <int N> KEEP void scale() { sink = N; }
}
KEEP int initial() { return sink; }
int global = initial();
int main()
{
	for (int i = 0; i < 30; i++) shapes::scale<8>();
	for (int i = 0; i < 20; i++) shapes::C1Box box;
	for (int i = 0; i < 10; i++) shapes::scale<9>();
}
END
for compiler in g++ clang++; do
	instrument "$compiler" prog.cc -o prog
	hotorder record --strategy calls -- ./prog
	"$compiler" -O2 -ffunction-sections prog.cc -o release -Wl,-T,hotorder.data/prog.ld
	./release
	equal "$(in_address_order release '_ZN6shapes.*(2Ev|EEEvv)|_Z5neverv' | c++filt)" \
		'void shapes::scale<8>() shapes::C1Box::C1Box() shapes::C1Box::~C1Box() void shapes::scale<9>() never()'
	equal "$(in_address_order release '_GLOBAL__sub_I.*|_Z7initialv|_start' | sed 's/.* //')" _start
done
