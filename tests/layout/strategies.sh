# SPDX-License-Identifier: MIT
# Each strategy gives its order, and the msvc format holds nothing else.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

cat >prog.c <<'END'
#include <unistd.h>
#define FUNCTION(name) __attribute__((noinline)) void name(void) { __asm__ volatile(""); }
FUNCTION(early) FUNCTION(burst) FUNCTION(steady)
int main(void)
{
	early();
	for (int i = 0; i < 100000; i++) burst();
	for (int i = 0; i < 8; i++) { steady(); usleep(250000); }
	return 0;
}
END
instrument gcc prog.c -o prog
HOTORDER_DIR=plain HOTORDER_INTERVAL=100 HOTORDER_STRATEGY=hits preload ./prog &
hotorder record -o recorded --interval 100 --strategy hits -- ./prog
wait $!

for data in recorded plain; do
	equal "$(hotorder order -i $data --strategy hits --format msvc | tr '\n' '|')" \
		'steady ; 8 8|burst ; 1 100000|main ; 1 1|early ; 1 1|'
	equal "$(hotorder order -i $data --strategy calls --format msvc | cut -d' ' -f1 | xargs)" \
		'burst steady main early'
	equal "$(hotorder order -i $data --strategy startup --format msvc | cut -d' ' -f1 | xargs)" \
		'main early burst steady'
	hotorder order -i $data --strategy hits | cmp - $data/prog.ld
done
