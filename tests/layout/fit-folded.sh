# SPDX-License-Identifier: MIT
# Functions that the linker folded, and statics that share a name, are found.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need ld.gold ld.lld
for file in used unused; do
	cat >$file.c <<-END
		extern volatile int sink;
		static __attribute__((noinline)) void helper(void) { sink = sizeof("$file"); }
		__attribute__((noinline)) void twin_$file(void) { sink = 42; }
		void $file(void) { helper(); twin_$file(); sink++; }
	END
done
echo 'volatile int sink; void used(void), unused(void);
int main(int argc, char **argv) { if (argc > 1) unused(); else used(); }' >main.c
instrument gcc main.c unused.c used.c -o prog
hotorder record -- ./prog
release gcc -c main.c unused.c used.c
while read -r linker option; do
	link=(gcc main.o unused.o used.o "-fuse-ld=$linker" "-Wl,--icf=all,--fatal-warnings")
	"${link[@]}" -o plain
	hotorder order --binary plain --format "$linker" -o order
	"${link[@]}" -o ordered "-Wl,$option,order"
	equal "$(in_address_order ordered 'twin_used|used|unused|_start')" 'used twin_used _start unused'
done <<'END'
gold --section-ordering-file
lld --symbol-ordering-file
END

# GNU ld can leave the other file's helper behind.
gcc main.o unused.o used.o -o plain
hotorder order --binary plain -o order
gcc main.o unused.o used.o -o ordered -Wl,-T,order
equal "$(in_address_order ordered 'helper|used|_start')" 'used helper _start helper'

# A version script makes global functions local, and gold lists them under the last file.
echo '{ global: main; local: *; };' >versions
gcc -O2 -fPIC -shared -fno-inline -fuse-ld=gold used.c unused.c main.c -o library \
	-Wl,--version-script,versions
listed --binary library --module prog >names
contains names 'helper main .*twin_used used$'

# Sources with one name are told apart by their directories, and their objects by a link map.
mkdir a b
mv used.c a/util.c
mv unused.c b/util.c
instrument gcc main.c b/util.c a/util.c -o prog
hotorder record -- ./prog
release gcc -c a/util.c -o a/util.o
release gcc -c b/util.c -o b/util.o
gcc main.o b/util.o a/util.o -o plain -Wl,-Map,map
hotorder order --binary plain --link-map map -o order
contains order 'a/util.o"\(".text.helper'
gcc main.o b/util.o a/util.o -o ordered -Wl,-T,order
equal "$(in_address_order ordered 'helper|used|_start')" 'used helper _start helper'
