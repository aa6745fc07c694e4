# SPDX-License-Identifier: MIT
# Whatever works alone works through it, and no file is removed that it did not write.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

train gcc main.o fill.o
echo 'main.o fill.o -o prog' >inner
echo @inner >nested
printf '%s\r\n' main.o fill.o -o prog >crlf
printf '\xef\xbb\xbfmain.o fill.o -o prog' >marked
echo '-o prog' >for-linker
for compiler in gcc clang; do
	for output in -oprog --output=prog '--output prog' -Wl,-o,prog -Wl,--output=prog '-o other -Wl,-oprog' \
		-Wl,@for-linker @nested @crlf; do
		[[ $output = @* ]] || output="main.o fill.o $output"
		rm prog
		echo mine | tee a.out >other
		# shellcheck disable=SC2086 # several words
		exits 0 hotorder link --strict -q $compiler $output
		equal "$(cat err a.out other)" $'mine\nmine'
		gathered prog
	done
done
hotorder link --strict clang @marked
gathered prog

# same COMMAND...: its status, its messages and the file `result` are those that it gives alone.
same() {
	local status=0

	rm -f result expected-result
	"$@" >expected-out 2>expected-err || status=$?
	[ ! -e result ] || mv result expected-result
	exits $status hotorder link -q "$@"
	cmp out expected-out
	sed '/^hotorder: result is not ordered/d' err | cmp - expected-err
	if [ -e expected-result ]; then cmp result expected-result; else test ! -e result; fi
}

echo 'int table[] = { 1 };' | tee data.c >header.h
same gcc -shared -nostdlib data.c -o result
same gcc -r main.o fill.o -o result
same gcc -nostdlib -no-pie -Wl,-r main.o fill.o -o result
same clang -x c-header header.h -o result
same gcc -E header.h
same gcc main.o fill.o -o /dev/null
same gcc main.o -o result
same gcc missing.o -o result
same clang --no-such-option main.o -o result
echo busy_1 >own-order
same gcc -fuse-ld=lld main.o fill.o -Wl,--symbol-ordering-file,own-order -o result
hotorder link gcc header.h -o header.h.gch
test -s header.h.gch

# The linker's own warning comes once, and we add none.
echo 'char *gets(char *); void unused(char *line) { gets(line); }' >warned.c
gcc -w -c warned.c
exits 0 hotorder link -q gcc main.o fill.o warned.o -o prog
equal "$(grep -c dangerous err)" 1
echo 'static __attribute__((noinline)) void error(void) { __asm__ volatile(""); }
static __attribute__((noinline)) void twin(void) { __asm__ volatile("nop"); }
void run_hot(void); int main(void) { error(); twin(); run_hot(); }' >main.c
echo 'static volatile int twin = 1, other = 2; int read_both(void) { return other + twin; }' >variables.c
release gcc -fdata-sections -c main.c variables.c
for linker in "${linkers[@]}"; do
	orders gcc -fuse-ld="$linker" main.o fill.o variables.o -Wl,--fatal-warnings,--gc-sections,-u,read_both
	objcopy -O binary -j .text -j '.hotorder*' prog code
	echo "-s -fuse-ld=$linker main.o fill.o variables.o -Wl,--gc-sections,-u,read_both" >stripping
	relink gcc @stripping
	exits 0 nm prog
	contains err 'no symbols'
	objcopy -O binary -j .text -j '.hotorder*' prog stripped-code
	cmp code stripped-code
done

# The command may be the linker itself.
echo 'void run_hot(void); void _start(void) { run_hot(); __asm__("syscall" :: "a"(60), "D"(0)); }' >start.c
release gcc -c start.c
for linker in "${linkers[@]}"; do
	orders "ld.$linker" start.o fill.o
done

# What can be read only once is linked plainly, and the user is told.
train gcc main.o fill.o
exits 0 hotorder link gcc main.o fill.o -Wl,--version-script=<(echo '{ local: *; };') -o prog
contains err 'warning: prog is not ordered: the command reads a pipe'

echo '.section .note.GNU-stack,"",@progbits' >nothing.s
orders clang -Werror main.o fill.o nothing.s
orders gcc -wrapper env main.o fill.o
orders mold -run gcc main.o fill.o
orders g++ -Wl,--emit-relocs -static-libstdc++ main.o fill.o
TMPDIR=$scratch/missing hotorder link --strict gcc main.o fill.o -o prog
for linker in "${linkers[@]}"; do
	exits 0 hotorder link --strict gcc -fuse-ld="$linker" main.o fill.o -Wl,-M -o prog
	contains out 'fill\.o'
	lacks out "$TMPDIR"
	gathered prog
done

# Where the linker uses the output's path, it is the real one.
mkdir 'a dir'
echo 'V1 { global: *; };' >versions
train gcc main.o fill.o
for linker in "${linkers[@]}"; do
	link=(gcc -fuse-ld="$linker" main.o fill.o -o 'a dir/prog' "-Wl,-Map,map,--dependency-file=rules")
	for versions in -pie -Wl,-E,--version-script=versions; do
		"${link[@]}" $versions
		readelf -V 'a dir/prog' | matching -o 'Name: .*' >expected-names
		cut -d: -f1 rules | head -n 1 >expected-target
		hotorder link --strict "${link[@]}" $versions
		gathered 'a dir/prog'
		readelf -V 'a dir/prog' | matching -o 'Name: .*' | cmp - expected-names
		cut -d: -f1 rules | head -n 1 | cmp - expected-target
		lacks map '\.hotorder-'
		equal "$(ls -A 'a dir')" prog
	done
done
hotorder link --strict gcc main.o fill.o -o 'a dir/prog' -Wl,-Map,%.map
contains 'a dir/prog.map' 'OUTPUT.a dir/prog '
echo 'OUTPUT(result)' >naming.ld
same ld.bfd start.o fill.o -T naming.ld
cp start.o input.o
exits 1 hotorder link ld.bfd input.o fill.o -o input.o
cmp start.o input.o

# A compiler that writes its options down writes the same each time.
for copy in first second; do
	hotorder link --strict clang -O1 -g -grecord-gcc-switches -frecord-command-line main.c fill.o -o prog
	mv prog $copy
done
cmp first second
