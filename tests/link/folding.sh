# SPDX-License-Identifier: MIT
# Functions that --icf folds are still folded, and their one copy lies with the hot code.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

for kind in idle used; do
	for i in 1 2 3; do echo "int twin_$kind$i(int x) { return x * 77$i + (x >> $i); }"; done >$kind.c
done
echo 'void run_hot(void); int twin_used1(int), twin_used2(int), twin_used3(int);
int main(int n, char **v) { run_hot(); return twin_used1(n) + twin_used2(n) + twin_used3(n) == 0; }' >main.c
release gcc -c idle.c used.c main.c

bodies() {
	nm prog | awk '/twin_/ { print $1 }' | sort -u | wc -l
}

for linker in gold lld mold; do
	orders gcc -fuse-ld=$linker -Wl,--icf=all fill.o idle.o used.o main.o
	gathered prog 'twin_used.'
	equal "$(bodies)" 3
done

# -ffunction-sections would let the linker fold or drop what the plain link keeps.
echo 'int twin_spare(void) { return 0; }' >>used.c
for option in --icf=all --gc-sections; do
	train gcc -O2 -fuse-ld=lld -Wl,$option fill.o idle.c used.c main.c
	nm -S prog | grep twin_ | cut -d' ' -f2- >before
	plain_bodies=$(bodies)
	hotorder link gcc -O2 -fuse-ld=lld -Wl,$option fill.o idle.c used.c main.c -o prog
	nm -S prog | grep twin_ | cut -d' ' -f2- | cmp - before
	equal "$(bodies)" "$plain_bodies"
done
