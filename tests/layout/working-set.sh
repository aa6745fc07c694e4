# SPDX-License-Identifier: MIT
# working-set keeps apart what runs apart, and puts steady code before a burst.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

write_functions 40 >prog.c
cat >>prog.c <<'END'
#include <string.h>
#include <unistd.h>
__attribute__((noinline)) void burst(void) { sink = 1; }
__attribute__((noinline)) void steady(void) { sink = 2; }
int main(int argc, char **argv)
{
	if (!strcmp(argv[1], "hot"))
		run_hot();
	for (int i = 0; !strcmp(argv[1], "cold") && i < 40; i++)
		cold_table[i]();
	for (int i = 0; !strcmp(argv[1], "timed") && i < 100000; i++)
		burst();
	for (int i = 0; !strcmp(argv[1], "timed") && i < 8; i++, usleep(30000))
		steady();
}
END
instrument gcc prog.c -o prog
kinds() { hotorder order --format msvc "$@" | grep -Eo '^(busy|cold|burst|steady)' | uniq | xargs; }
for kind in hot cold timed; do
	hotorder record -o $kind --interval 20 -- ./prog $kind
done
equal "$(kinds -i timed)" 'steady burst'
hotorder order -i timed | cmp - timed/prog.ld

# Their counts and ranks are alike, so only what ran together tells them apart.
equal "$(kinds -i hot -i cold | wc -w)" 2
[ "$(kinds -i hot -i cold --strategy hits | wc -w)" -gt 40 ] || fail 'the test is too easy'

hotorder merge -o hot-first --weighted 5,hot cold
hotorder merge -o cold-first hot --weighted 5,cold
equal "$(kinds -i hot-first), $(kinds -i cold-first)" 'busy cold, cold busy'
equal "$(counts -i hot-first)" "$(counts -i hot -i cold)"
