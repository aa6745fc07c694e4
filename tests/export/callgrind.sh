# SPDX-License-Identifier: MIT
# callgrind_annotate shows each function's calls, and inclusive figures with recursion counted once.
# shellcheck source=tests/export/common.bash
. "$TOP_SRCDIR/tests/export/common.bash"

need callgrind_annotate g++
cat >prog.c <<'END'
#include <stdlib.h>
void leaf(void) {}
void down(int n) { leaf(); if (n) down(n - 1); }
void pong(int n);
void ping(int n) { if (n) pong(n - 1); }
void pong(int n) { leaf(); ping(n); }
int main(void)
{
	atexit(leaf);
	down(999);
	ping(10);
}
END
instrument gcc -O0 prog.c -o prog
hotorder record -- ./prog
hotorder export --format callgrind -o calls
equal "$(annotated calls | sed 's/prog.c://' | head -5 | xargs)" '1011 leaf 1000 down 11 ping 10 pong 1 main'
contains annotation '^2,033 +PROGRAM TOTALS'
equal "$(annotated calls --inclusive=yes | sed 's/prog.c://' | xargs)" \
	'2033 ???:(not instrumented) 2032 main 2000 down 1011 leaf 31 ping 20 pong'
exits 0 callgrind_annotate --tree=caller calls
contains out '< prog.c:down \(999x\)'
contains out '^1,000 .* void down\(int n\)'
equal "$(cat err)" ''

# A destructor's variants have one name, and call each other.
echo 'struct A { virtual ~A() {} }; int main() { delete new A; }' >variants.cc
instrument g++ -O0 variants.cc -o variants
hotorder record -- ./variants
hotorder export --format callgrind -o calls
equal "$(annotated calls --inclusive=yes | grep -F '~A' | cut -d' ' -f1 | xargs)" '2 1'

# In any graph, both ways of adding up agree, nothing exceeds the whole, and nothing is lost.
for seed in {1..12}; do
	awk -v seed="$seed" 'BEGIN {
		srand(seed)
		print -1, 0, 1
		for (i = 1; i < 40; i++) print int(rand() * i), i, 1 + int(rand() * 9)
		for (i = 0; i < seed * 15; i++) print int(rand() * 41) - 1, int(rand() * 40), int(10 ^ (rand() * 6))
	}' | profile_of_edges >random
	hotorder export -i random --format callgrind -o calls
	total=$(query 'map(.calls) | add' -i random)
	equal "$(annotated calls | grep prog.c | sort)" \
		"$(query '.[] | "\(.calls) prog.c:\(.name)"' -i random | sort)"
	annotated calls --inclusive=yes | cut -d' ' -f1 | sort -n >by-callers
	awk '/^fn=/ { name = $1 } /^[0-9]/ { sum[name] += $2 }
		END { for (name in sum) printf "%d\n", sum[name] }' calls | sort -n | diff - by-callers
	equal "$(tail -1 by-callers)" "$total"
done

# One cycle of 100,000 functions needs no deep stack.
{ chain 100000 && echo 99999 0 1; } | profile_of_edges >ring
(ulimit -s 512 && hotorder export -i ring --format callgrind -o calls)
equal "$(grep -m1 -A1 '^calls=' calls | xargs)" 'calls=1 1 0 100007'
