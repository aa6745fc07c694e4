# SPDX-License-Identifier: MIT
# Odd symbols stay text in a script, and a name that is also a group takes only itself.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

cat >prog.c <<'END'
volatile int sink;
#define NAMED(name, symbol) void name(void) __asm__(symbol); \
	__attribute__((noinline)) void name(void) { sink = __LINE__; }
NAMED(bystander, "glob_bystander")
NAMED(glob, "globXXXX")
NAMED(comment, "commentXXXX")
NAMED(quote, "quoteXXXX")
NAMED(startup, "startup")
__attribute__((constructor, no_instrument_function)) void unseen(void) { sink = 1; }
int main(void) { glob(); comment(); quote(); startup(); return 0; }
END
# The assembler would not take these names, so they are put in afterwards.
build() {
	gcc -O2 -ffunction-sections -c prog.c "${@:2}"
	for rename in 'globXXXX=glob*' 'commentXXXX=a*/ b;}' $'quoteXXXX=q"\\[\n?'; do
		objcopy --redefine-sym "$rename" --rename-section ".text.${rename%%=*}=.text.${rename#*=}" prog.o
	done
	gcc prog.o -o "$1" "${@:2}"
}
build prog -finstrument-functions
hotorder record --strategy startup -- ./prog
build release -Wl,-T,hotorder.data/prog.ld
./release
equal "$(nm -n release | grep -E ' [tT] (main|glob|a\*|q"|startup|unseen|_start)' | cut -c20- | tr '\n' '|')" \
	'main|glob*|a*/ b;}|q"\[|startup|unseen|_start|glob_bystander|'
