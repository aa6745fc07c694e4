# SPDX-License-Identifier: MIT
# Static functions that share a name stay apart, whatever the build's shape.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

mkdir a b
for name in a b; do
	echo "static __attribute__((noinline)) void helper(void) { __asm__ volatile(\"\"); }
	void use_$name(int count) { while (count--) helper(); }" >$name/util.c
done
echo 'void use_a(int), use_b(int);
int main(void) { use_a(2); use_b(5); return 0; }' >main.c
helpers() {
	hotorder record -- ./prog
	query 'map(select(.symbol | startswith("helper")) | "\(.file)=\(.calls)") | sort | join(" ")'
}

instrument gcc main.c a/util.c b/util.c -o prog
equal "$(helpers)" 'a/util.c=2 b/util.c=5'
instrument gcc main.c a/util.c b/util.c -flto -o prog
equal "$(helpers)" 'a/util.c=2 b/util.c=5'
for name in a b; do (cd $name && instrument gcc -c util.c); done
instrument gcc main.c a/util.o b/util.o -o prog
equal "$(helpers)" 'a/util.c=2 b/util.c=5'
instrument gcc -g0 main.c a/util.c b/util.c -o prog
equal "$(helpers)" 'util.c (2)=5 util.c=2'
