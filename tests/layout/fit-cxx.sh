# SPDX-License-Identifier: MIT
# Templates, lambdas, constructors and thunks are fitted, with either compiler.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need g++ clang++
cat >prog.cc <<'END'
#define KEEP __attribute__((noinline))
volatile int sink;
namespace {
template <class F> KEEP void twice(F f) { f(); sink++; f(); }
template <int N> KEEP void scale() { sink = sink * N; }
}
struct Left { virtual void left() {} };
struct Right { virtual void right() = 0; };
struct Both : Left, Right { KEEP Both(); KEEP void right() override; };
Both::Both() { sink = 2; }
void Both::right() { sink = 3; }
Both both;
Right *volatile right = &both;
int main(int argc, char **)
{
	twice([] { scale<7>(); });
	if (argc > 1)
		twice([] { scale<9>(); });
	right->right();
}
END
for compiler in g++ clang++; do
	instrument $compiler prog.cc -o prog
	hotorder record -- ./prog
	release $compiler prog.cc -o plain
	listed --binary plain | xargs -n1 c++filt >names
	for name in 'scale<7>' twice 'Both::right' 'thunk to Both::right' _GLOBAL__sub_I; do
		contains names "$name"
	done
	lacks names 'scale<9>|Left::left'
	equal "$(grep -c twice names)" 1
	hotorder order --binary plain -o order
	release $compiler prog.cc -o ordered -Wl,-T,order
	exits 0 hotorder verify --threshold 0 ordered
done
