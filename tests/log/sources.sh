# SPDX-License-Identifier: MIT
# Depth is right through exceptions and coroutines, with no exit hook, and for registered functions.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

need clang++ g++
cat >throw.cc <<'END'
extern "C" {
__attribute__((noinline)) void after() { volatile char room[500]; room[0] = 0; }
inline __attribute__((always_inline)) void inlined(int n) { if (n) throw 1; }
__attribute__((noinline)) void dive(int n)
{
	if (!n) throw 1;
	if (n != 2) return dive(n - 1);
	try { dive(1); } catch (int) { after(); }
	try { inlined(n); } catch (int) { after(); }
}
}
int main() { dive(3); after(); }
END
for compiler in g++ clang++; do
	instrument $compiler throw.cc -o throw
	hotorder record --log ./throw
	equal "$(nested | tr ' \n' '. ')" 'main ..dive ....dive ......dive ........dive ......after ......inlined ......after ..after '
done

instrument gcc -w -D_GNU_SOURCE "$TOP_SRCDIR/tests/hazards/swapcontext.c" -o coroutines
hotorder record --log ./coroutines
equal "$(nested | sort -u | awk '/^      / && !/^       / { deepest = 1 } /^       / { deepest = 0; exit } END { print deepest }')" 1
equal "$(nested --function main_work | sort -u)" '  main_work'

write_simple_program
rounds_program
gcc -O2 -g -fno-inline -fno-optimize-sibling-calls -fprofile -mfentry -c rounds.c
gcc rounds.o -o fentry
link_with_runtime gcc -fno-inline -fno-optimize-sibling-calls -fprofile -mfentry -mfentry-name=_penter \
	-minstrument-return=call -c rounds.c 2>/dev/null
link_with_runtime gcc rounds.o -o penter
for program in fentry penter; do
	for mode in 1 timed; do
		hotorder record --log=$mode ./$program 5000
		hotorder log >log.txt
		check_rounds log.txt 5000
	done
done

link_with_runtime gcc "$TOP_SRCDIR/examples/interpreter.c" -o interpreter
hotorder record --log ./interpreter
equal "$(hotorder log --format tree)" $'start\n  dozen x2\n    four x3\n  four'
equal "$(field four 'callers | map("\(.name)=\(.calls)") | join(" ")')" 'dozen=6 start=1'

# Logging leaves the stubs' registers alone too.
link_with_runtime gcc -no-pie -fno-pie "$TOP_SRCDIR"/tests/api/programs/registers.{c,S} -o harness
hotorder record --log=timed ./harness
equal "$(hotorder log | grep -c id=)" "$(query 'map(.calls) | add')"

# Where nothing jumps, depth is entries less exits, though merged code misleads DWARF.
cat >vector.cc <<'END'
#include <algorithm>
#include <string>
#include <vector>
int main()
{
	std::vector<std::string> words(40, "a word that is too long to be kept in place");
	std::vector<std::string> copy = words;

	copy.insert(copy.begin(), words.begin(), words.end());
	std::sort(copy.begin(), copy.end());
}
END
cat >plain-hooks.c <<'END'
#include <stdio.h>
static int depth;
void __cyg_profile_func_enter(void *function, void *site) { printf("%*s\n", 2 * depth++, ""); }
void __cyg_profile_func_exit(void *function, void *site) { depth--; }
END
gcc -shared -fPIC plain-hooks.c -o plain-hooks.so
for level in 0 2 s; do
	instrument g++ -O$level vector.cc -o vector
	hotorder record --log ./vector
	hotorder log | sed 's/[^ ].*//' | cmp - <(LD_PRELOAD=./plain-hooks.so ./vector)
done
