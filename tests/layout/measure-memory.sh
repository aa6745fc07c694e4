# SPDX-License-Identifier: MIT
# measure finds each kind of memory where a program of known sizes has put it.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need_measure
need ld.gold
cat >sizes.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
const char constant[2 << 20] = { 1 };
const char *pointers[1 << 17] = { [0 ...(1 << 17) - 1] = constant };
char *volatile heap;
int main(int argc, char **argv)
{
	volatile char stack[512 << 10];

	memset(heap = malloc(4 << 20), 1, 4 << 20);
	for (size_t i = 0; i < sizeof(constant); i += 1024)
		stack[i / 4] = ((const volatile char *)constant)[i];
	if (argc > 1) {
		puts("ready");
		fflush(stdout);
		getchar();
	}
	return 0;
}
END

# The executable's code, constants, relocations and written data, then heap and stack, in 512 KiB.
sizes() {
	jq -c '.memory | [(.modules[0] | .code_kib, .read_only_kib, .relocations_kib, .written_kib),
		.heap.rss_kib, .stack.rss_kib] | map(. / 512 | round)' "$1"
}

for linker in gold bfd; do
	gcc -O1 -pie -fuse-ld=$linker sizes.c -o sizes
	hotorder measure --format json -o measured.json -- ./sizes
	equal "$linker $(sizes measured.json)" "$linker [0,4,6,2,8,1]"
done
exits 0 hotorder measure -- sh -c './sizes; true'
contains out '^ +[0-9]+ +2,[0-9]+ +3,[0-9]+ +1,[0-9]+ .*/sizes$'

mkfifo input
./sizes wait <input >output &
server=$!
exec 8>input
wait_until test -s output
exits 0 hotorder measure --format json -p $server
equal "$(sizes out)" '[0,4,6,2,8,1]'
equal "$(jq '.memory | .pss_kib > 0 and .pss_kib <= .rss_kib' out)" true
refuses 125 hotorder measure -p $server -- true
exec 8>&-
wait $server
refuses 125 hotorder measure -p $server
contains err 'there is no process'

# The peak is the program's own, however small.
printf '%s\n' '.globl _start' "_start: mov \$60, %eax" 'xor %edi, %edi' syscall >tiny.s
gcc -nostdlib -static -Wa,--noexecstack tiny.s -o tiny
exits 0 hotorder measure --format json --runs 2 --baseline ./sizes -- ./tiny
equal "$(jq -c '[.peak_kib.max < 500, .baseline.peak_kib.min > 9000]' out)" '[true,true]'
