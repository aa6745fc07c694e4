# SPDX-License-Identifier: MIT
# Every function stays between the same labels, or the user gets the plain link and the cause.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

label() {
	printf '.text\n.globl %s\n%s:\n%s\n.section .note.GNU-stack,"",@progbits\n' "$1" "$1" "${2-}" >"$1.s"
	gcc -c "$1.s"
}

label text_begin
label text_end nop
echo '__attribute__((noinline)) int outside(void) { return 7; }' >outside.c
cat >main.c <<'END'
#include <stdio.h>
extern char text_begin[], text_end[], etext[];
void run_hot(void), busy_7(void), cold_7(void);
int outside(void);
static int zone(void *code)
{
	return ((char *)code >= text_begin) + ((char *)code >= text_end) + ((char *)code >= etext);
}
int main(void)
{
	run_hot();
	printf("%d %d %d %d\n", zone(busy_7), zone(cold_7), zone(outside), outside());
}
END
release gcc -c main.c outside.c
for linker in "${linkers[@]}"; do
	orders gcc -fuse-ld="$linker" text_begin.o main.o fill.o text_end.o outside.o
	equal "$(cat expected)" '1 1 2 7'
done

# The other ways to write a marker.
for name in text_begin text_end; do
	printf '.globl %s\n.type %s, @function\n%s:\n' $name $name $name >function-$name.s
	printf '.globl %s\n%s: ret\n.p2align 6\n' $name $name >aligned-$name.s
	printf '.globl %s\n.type %s, @object\n%s: .long 0\n.size %s, 4\n' $name $name $name $name >object-$name.s
	echo "void $name(void) {}" | gcc -O2 -S -x c - -o empty-$name.s
done
gcc -Wa,--noexecstack -c ./*-text_*.s
for kind in function aligned object empty; do
	for linker in "${linkers[@]}"; do
		orders gcc -fuse-ld="$linker" $kind-text_begin.o main.o fill.o $kind-text_end.o outside.o
	done
done

# Wrappers whose names only look like a pair of markers do not hold back what lies between them.
for edge in start end; do
	echo "void cold_1(void); void ${edge}swith(void) { cold_1(); } void *${edge}_method = ${edge}swith;" >$edge.c
done
release gcc -c start.c end.c
orders gcc text_begin.o main.o start.o fill.o end.o text_end.o outside.o
in_address_order prog 'busy_1|startswith' >layout
contains layout '^busy_1 startswith$'

# Labels that are local, and that the flag which we add would part from their function.
cat >inline.c <<'END'
#include <stdio.h>
void run_hot(void);
extern char from[], to[];
__asm__(".text\nfrom:");
__attribute__((noinline)) int inside(void) { return 1; }
__asm__(".text\nto:");
int main(void) { run_hot(); printf("%d\n", from <= (char *)inside && (char *)inside < to && inside()); }
END
for linker in "${linkers[@]}"; do
	link=(gcc -O1 -fno-toplevel-reorder -fuse-ld="$linker" inline.c fill.o)
	train "${link[@]}"
	exits 0 hotorder link "${link[@]}" -o prog
	contains err 'warning: prog is not ordered: the label (from|to) '
	equal "$(./prog)" 1
done

# A label that is called is a function, and goes with the code that ran.
printf '%s\n' '.section .text.tiny,"ax"' '.globl tiny' 'tiny: lea 7(%rdi), %eax' ret >tiny.s
echo 'void run_hot(void); int tiny(int); int main(void) { run_hot(); return tiny(-7); }' >caller.c
release gcc -Wa,--noexecstack -c tiny.s caller.c
orders gcc caller.o fill.o tiny.o
gathered prog tiny

# These are no markers, so what ran may pass them: a label inside a small function, and the parts
# that clang splits off.
need clang-19
printf '%s\n' '.type spin, @function' 'spin: nop' 'again: ret' '.size spin, 2' >loop.s
gcc -Wa,--noexecstack -c loop.s
echo 'void run_hot(void); int main(void) { run_hot(); return 0; }' >main.c
echo 'volatile int flag; void rare(void) { if (flag) flag++; }' >parts.c
printf '%s\n' v1 'f rare' 'c 0' >blocks
for sections in all list=blocks; do
	release clang-19 -fbasic-block-sections=$sections -c main.c parts.c
	nm parts.o >symbols
	contains symbols 'rare[.](cold|__part)'
	for linker in "${linkers[@]}"; do
		orders gcc -fuse-ld="$linker" main.o loop.o parts.o fill.o
		in_address_order prog 'busy_1|spin|rare.*' >layout
		contains layout '^busy_1 '
	done
done
