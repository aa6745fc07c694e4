# SPDX-License-Identifier: MIT
# A profile of machine code, with no calls, names exactly the symbols that it has.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

cat >prog.c <<'END'
#define KEEP __attribute__((noinline))
volatile int sink;
KEEP __attribute__((cold)) void complain(void) { sink = 6; }
KEEP void first(void) { if (sink == 77) { complain(); sink++; complain(); sink--; } }
KEEP void second(void) { if (sink == 78) { complain(); sink--; complain(); sink++; } }
int main(void) { first(); second(); }
END
instrument gcc prog.c -o prog
hotorder record -- ./prog
awk '$1 == "function" { $3 = "-" } $1 == "call" { next } $1 == "end" { $4 = 0 }
	{ sub(/^seen hooks/, "seen jumps"); sub(/ second/, " second.cold"); print }' hotorder.data/profile >exact
gcc -O2 -ffunction-sections prog.c -o plain
for strategy in working-set startup callgraph hits calls; do
	equal "$(listed -i exact --binary plain --strategy $strategy)" 'first main second.cold'
done

# A merge does not make it forget that: here the instrumented run needs only an inlined copy.
cat >both.c <<'END'
volatile int sink;
void twice(void) { sink++; }
__attribute__((noinline)) void other(void) { sink--; }
__attribute__((noinline)) void afar(void) { __asm__ volatile("call twice" ::: "memory", "rax"); }
int main(int argc, char **argv) { if (argc > 1) afar(); else twice(); }
END
instrument gcc both.c -o both
hotorder record -o hooks -- ./both
gcc -O2 -g -ffunction-sections both.c -o both
hotorder record -o code --no-rebuild -- ./both x
hotorder merge hooks code -o merged
contains merged '^seen hooks '
equal "$(hotorder order -i merged --binary both --format ld | sed '/[Ss]pare/q' | grep -c 'text.twice')" 1
