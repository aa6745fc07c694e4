# SPDX-License-Identifier: MIT
# Code that the recorded code leads to comes next, with each linker, and without DWARF.
# shellcheck source=tests/unseen/common.bash
. "$TOP_SRCDIR/tests/unseen/common.bash"

need ld.gold ld.lld mold

# write_program [STATEMENT]: nothing that ran leads to the far functions.
write_program() {
	local i body='__attribute__((noinline)) void %s(void) { sink = 1; __asm__ volatile(".fill %d, 1, 0x90"); %s }\n'

	echo 'volatile int sink;'
	# shellcheck disable=SC2059 # the format is ours
	for i in {1..12}; do
		printf "$body" "far_$i" 9000 '' "called_$i" 200 '' "listed_$i" 200 ''
		printf "$body" "busy_$i" 500 "if (!sink) called_$i();"
	done
	echo 'void added(void) __attribute__((noinline)); void added(void) { sink = 2; }'
	echo "void (*table[])(void) = { busy_1, $(seq -f 'listed_%g,' 12 | xargs) };"
	echo "int main(int argc, char **argv) { table[argc - 1](); $(seq -f 'busy_%g();' 12 | xargs) ${1-} }"
}

# The kinds of function in address order, with the likely ones as one kind.
kinds_in() {
	in_address_order "$1" '(busy|called|listed|far)_[0-9]+' | xargs -n1 |
		sed -E 's/_.*//; s/called|listed/likely/' | uniq | xargs
}

write_program >prog.c
for flags in '-fpie -pie' '-fno-pie -no-pie'; do
	read -ra flags <<<"$flags"
	gcc -O2 -ffunction-sections -fno-toplevel-reorder "${flags[@]}" -c prog.c
	gcc prog.o "${flags[@]}" -o prog
	hotorder record --quiet --no-rebuild -- ./prog
	for linker in bfd gold lld mold; do
		exits 0 hotorder link --strict --quiet gcc "-fuse-ld=$linker" prog.o "${flags[@]}" -o prog
		empty err
		equal "$linker $(kinds_in prog)" "$linker busy likely far"
		./prog one two
		hotorder verify prog
	done
done

# An order file has them too, and is the same when it is made from the ordered binary.
gcc prog.o -no-pie -o prog
hotorder order --quiet --binary prog -o first.ld
gcc prog.o -no-pie -o prog -Wl,-T,first.ld
equal "$(kinds_in prog)" 'busy likely far'
hotorder order --quiet --binary prog -o second.ld
diff first.ld second.ld
for linker in gold:section lld:symbol; do
	hotorder order --quiet --binary prog --format "${linker%:*}" -o order
	gcc "-fuse-ld=${linker%:*}" prog.o -no-pie -o other "-Wl,--fatal-warnings,--${linker#*:}-ordering-file,order"
	equal "$(kinds_in other)" 'busy likely far'
done

# lld would warn that it cannot order the C library's function of this name.
cat >send.c <<'END'
__attribute__((noinline)) static int send(int x) { return x * 3; }
void far(void) { __asm__ volatile(".fill 9000, 1, 0x90"); }
int main(int argc, char **argv) { return argc > 1 ? 1 + send(argc) : 0; }
END
gcc -O2 -ffunction-sections -fuse-ld=lld send.c -o send
hotorder record --quiet --no-rebuild -o send.data -- ./send
hotorder order --quiet -i send.data --binary send --format lld -o order
gcc -O2 -ffunction-sections -fuse-ld=lld send.c -o send -Wl,--fatal-warnings,--symbol-ordering-file,order

# A function that is newer than the profile stays near the code that calls it.
write_program 'added();' >prog.c
gcc -O2 -ffunction-sections -fno-toplevel-reorder -c prog.c
links
equal "$(in_address_order prog 'added|far_1')" 'added far_1'
