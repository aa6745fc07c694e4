# SPDX-License-Identifier: MIT
# A fit lists the code that ran: the right clones, parts and folded functions, and no others.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

cat >prog.c <<'END'
#include <stdlib.h>
#define KEEP __attribute__((noinline))
volatile int sink;
static KEEP void cloned(int unused, int factor) { sink *= factor; }
/* It runs only inlined, though it has a copy of its own. */
void inlined(void) { sink += 5; }
KEEP void never(void) { inlined(); sink = 1; }
KEEP __attribute__((cold)) void complain(void) { sink = 6; }
KEEP __attribute__((cold)) void apologise(void) { sink = 7; }
KEEP void calm(void) { if (sink == 77) { complain(); sink++; complain(); abort(); } }
KEEP void upset(void) { if (sink != 78) { apologise(); sink++; apologise(); sink--; } }
KEEP void original(void) { sink = 9; }
void nickname(void) __attribute__((alias("original")));
KEEP void pointed_at(void) { sink = 10; }
void (*volatile pointer)(void) = pointed_at;
int main(void) { cloned(1, 3); cloned(2, 3); inlined(); calm(); upset(); nickname(); pointer(); }
END
instrument gcc prog.c -o prog
hotorder record -- ./prog
release gcc prog.c -o plain
equal "$(listed --binary plain)" \
	'apologise calm cloned.constprop.0 main original pointed_at upset upset.cold'
hotorder order --binary plain -o order
release gcc prog.c -o ordered -Wl,-T,order
equal "$(in_address_order ordered '.*[.]cold|apologise|_start|inlined|never')" \
	'apologise upset.cold _start inlined calm.cold never'

# Without DWARF, the calls in the machine code still tell.
gcc -O2 -ffunction-sections prog.c -o bare
equal "$(listed --binary bare)" "$(listed --binary plain)"
