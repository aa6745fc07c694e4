# SPDX-License-Identifier: MIT
# Unfolding the tree gives the classic log again, also where it is longer than its window.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

cat >prog.c <<'END'
#include <stdlib.h>
void play(unsigned seed, int depth) __attribute__((no_instrument_function));
void a(unsigned seed, int depth) { play(seed, depth); }
void b(unsigned seed, int depth) { play(seed, depth); }
void c(unsigned seed, int depth) { play(seed, depth); }
void play(unsigned seed, int depth)
{
	for (int rounds = depth ? rand_r(&seed) % 4 : 0; rounds; rounds--) {
		unsigned again = seed;

		for (int items = 1 + rand_r(&again) % 3; items; items--)
			(void (*[])(unsigned, int)){ a, b, c }[rand_r(&again) % 3](rand_r(&again) % 9, depth - 1);
	}
}
int main(void) { for (int i = 0; i < 30000; i++) play(rand() % 40, rand() % 4); }
END
instrument gcc -O0 prog.c -o prog
hotorder record --log ./prog
hotorder log --format tree | tr -d , >tree.txt
awk '{ match($0, /^ */); level[NR] = RLENGTH / 2; name[NR] = $2 == "times:" ? "" : $1
		times[NR] = $2 == "times:" ? $1 : $2 ? substr($2, 2) : 1 }
	function unfold(line, indent,    round, child) {
		for (round = 0; round < times[line] + 0; round++) {
			if (name[line]) print indent name[line]
			for (child = line + 1; level[child] > level[line];)
				child = unfold(child, name[line] ? indent "  " : indent)
		}
		return child
	}
	END { unfold(1, "") }' tree.txt >unfolded
nested | cmp - unfolded
lines=$(wc -l <tree.txt)
((65536 < lines && lines < $(wc -l <unfolded) / 2)) || fail "$lines lines"

# A deep recursion takes room in step with its depth.
echo 'int down(int n) { return n ? down(n - 1) : 0; } int main(void) { return down(20000); }' >deep.c
instrument gcc -O0 deep.c -o deep
hotorder record --log ./deep
hotorder log --format tree >tree.txt
equal "$(tail -1 tree.txt | xargs) $(wc -L <tree.txt)" '[20001] down 212'
