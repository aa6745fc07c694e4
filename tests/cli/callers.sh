# SPDX-License-Identifier: MIT
# Inlined bodies get their true caller, and a library that is not instrumented gets no script.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need g++ clang++
cat >prog.cc <<'END'
#include <string>
#define INLINE static inline __attribute__((always_inline))
volatile int sink;
namespace app {
__attribute__((noinline)) void real() { sink++; }
INLINE void inner() { real(); }
INLINE void middle() { inner(); }
struct Widget { __attribute__((noinline)) int draw(const std::string &text) const; };
int Widget::draw(const std::string &text) const { middle(); return text.size(); }
}
int main()
{
	std::string text(3, 'x');
	for (int i = 0; i < 5; i++) sink += app::Widget().draw(text);
	app::inner();
}
END
callers() {
	query ".[] | select(.name | test(\"$1\")) | .callers | map(\"\(.name)=\(.calls)\") | sort | join(\", \")"
}
draw='app::Widget::draw(std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> > const&) const'

for compiler in g++ clang++; do
	for flags in -O0 -O2 '-O2 -fno-pie -no-pie'; do
		# shellcheck disable=SC2086 # several flags
		instrument $compiler $flags prog.cc -o prog
		hotorder record -- ./prog
		equal "$(callers '^app::real')" 'app::inner()=6'
		equal "$(callers '^app::inner')" 'app::middle()=5, main=1'
		equal "$(callers '^app::middle')" "$draw=5"
		equal "$(callers '^app::Widget::draw')" 'main=5'
		equal "$(callers '^main$')" ''
		equal "$(query 'map(.module) | unique | join(" ")') $(echo hotorder.data/*.ld)" \
			'prog hotorder.data/prog.ld'
	done
done
instrument g++ prog.cc -o prog
hotorder record -- ./prog
equal "$(callers '::size\\(\\) const$')" "$draw=5"

# Callees are the same edges from the other end, with the most calls first.
# shellcheck disable=SC2016 # jq's variable
equal "$(query '[.[] | .symbol as $caller | .callees[] | [$caller, .symbol, .calls]] | sort')" \
	"$(query '[.[] | .symbol as $callee | .callers[] | [.symbol, $callee, .calls]] | sort')"
equal "$(query 'all(.callers, .callees | map(-.calls) | . == sort)')" true
