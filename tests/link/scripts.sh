# SPDX-License-Identifier: MIT
# What the user's linker script places stays there, however the script is passed.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

cat >fast.c <<'END'
#include <stdio.h>
extern char fast_start[], fast_end[];
__attribute__((section(".text.fast"), noinline)) int fast(int x) { return x + 1; }
__attribute__((constructor)) static void show(void)
{
	printf("%d %d\n", fast_start <= (char *)fast && (char *)fast < fast_end, fast(fast_end - fast_start));
}
END
release gcc -c fast.c
mkdir scripts
echo 'SECTIONS { .fast : { fast_start = .; *(.text.fast) fast_end = .; } } INSERT BEFORE .text;' >insert.ld
ld.bfd --verbose -pie | sed '1,/^====/d; /^====/,$d' >default.ld
sed 's|^ *\*(.text.unlikely |/* *(.text.*) */ fast_start = .; *(.text.fast) fast_end = .;\n&|' default.ld >whole.ld
sed 's/$/\r/' whole.ld >scripts/found.ld

for script in insert.ld whole.ld; do
	echo "--script=$script" >arguments
	for option in "-T $script" "-Wl,--gc-sections,-T$script" "-Wl,@arguments" "-Xlinker --script -Xlinker $script"; do
		# shellcheck disable=SC2086 # several words
		orders gcc main.o fill.o fast.o $option
		contains expected '^1 '
	done
done
orders gcc main.o fill.o fast.o -Wl,-dT,whole.ld
orders gcc main.o fill.o fast.o -Lscripts -Wl,-L,scripts,-T,found.ld
echo "answer = 42;" >symbols.ld
orders gcc main.o fill.o fast.o -T whole.ld -T symbols.ld
orders gcc -fuse-ld=lld main.o fill.o fast.o -T insert.ld

# A file that the pattern for all remaining code leaves out stays where a later one puts it.
for rest in 'EXCLUDE_FILE(*fast.o) *(.text .text.*)' 'KEEP( EXCLUDE_FILE (fast.o none.o)\n*(.text .text.*))' \
	'*(EXCLUDE_FILE(*fast.o) .text EXCLUDE_FILE(*fast.o) .text.*)' \
	'INPUT_SECTION_FLAGS(SHF_EXECINSTR) EXCLUDE_FILE(*fast.o) *(.text .text.*)' \
	'EXCLUDE_FILE(none.o) *(.text.hot .text.hot.*) EXCLUDE_FILE(*fast.o) *(.text .text.*)'; do
	sed -e "s|^ *\*(.text .stub .text.\* .*|$rest|" \
		-e 's|^  .fini  *:|.fast : { fast_start = .; *fast.o(.text .text.*) fast_end = .; }\n&|' default.ld >apart.ld
	orders gcc main.o fill.o fast.o -T apart.ld
	contains expected '^1 '
done

sed 's/ \.text\.\* / /' default.ld >closed.ld
train gcc main.o fill.o -T closed.ld
exits 0 hotorder link gcc main.o fill.o -T closed.ld -o prog
contains err 'warning: prog is not ordered: its linker script has no plain'

sed 's|^ *\*(.text.unlikely |*fill.o(.text.*)\n&|' default.ld >by-file.ld
write_functions 60 >fill.c
release gcc -fno-toplevel-reorder -c fill.c
train gcc main.o fill.o -T by-file.ld
exits 0 hotorder link -q gcc main.o fill.o -T by-file.ld -o prog
contains err 'warning: .*its linker script places much of the code itself'
