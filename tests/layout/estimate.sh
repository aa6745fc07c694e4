# SPDX-License-Identifier: MIT
# estimate tells, of a stripped program, what ordering and packed relocations then really save.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need_measure
need ld.gold ld.lld ld.lld-19 clang-19 go
{
	echo '#include <stdio.h>'
	for i in {1..120}; do
		echo "__attribute__((noinline)) void busy_$i(void) { __asm__ volatile(\".fill 1500, 1, 0x90\"); }"
		for j in 1 2 3; do
			echo "void cold_${i}_$j(void) { __asm__ volatile(\".fill 4000, 1, 0x90\"); }"
		done
	done
	echo 'void *pointers[1 << 15] = { [0 ...(1 << 15) - 1] = pointers };'
	echo "int main(int argc, char **argv) { $(seq -f 'busy_%g();' 120 | xargs) puts(\"ran\"); return argc - 1; }"
} >prog.c
release gcc -fno-toplevel-reorder -c prog.c
gcc prog.o -o prog
strip prog -o stripped

exits 1 hotorder estimate -- ./stripped "it's"
equal "$(matching -cx ran out)" 1
contains err 'ended with status 1; the figures'
contains out '^Worth it: ordering .*/stripped would save'
contains out "hotorder record --no-rebuild -- ./stripped 'it'"
contains out 'Link with -Wl,-z,pack-relative-relocs'
hotorder estimate --format json -o estimate.json -- ./stripped

hotorder record --quiet --no-rebuild -- ./prog
exits 0 hotorder link gcc prog.o -o ordered
contains err 'pack-relative-relocs would save 76[0-9] KiB'
exits 0 hotorder link clang-19 -fuse-ld=lld prog.o -o ordered
contains err pack-relative-relocs
for option in -fuse-ld=gold -Wl,-z,pack-relative-relocs; do
	exits 0 hotorder link gcc prog.o $option -o ordered
	lacks err pack-relative-relocs
done

hotorder measure --format json -o measured.json --runs 1 --baseline ./stripped -- ./ordered
# shellcheck disable=SC2016 # jq's variables
equal "$(jq -c --slurpfile estimate estimate.json '$estimate[0].modules[0].saving_kib as $saving |
	[.baseline.memory.modules[0], .memory.modules[0]] as [$old, $new] |
	[($old.code_kib - $new.code_kib - $saving.order | fabs) < 200,
	 ($old.relocations_kib - $new.relocations_kib - $saving.relocations | fabs) < 16]' measured.json)" \
	'[true,true]'
exits 0 hotorder estimate -- ./ordered
contains out '^Ordering is not worth it'
lacks out 'Worth it'

printf '%s\n' 'package main' 'func main() {}' >main.go
GOCACHE=$PWD/cache go build -ldflags=-s -o gopher main.go
exits 0 hotorder estimate -- ./gopher
contains out '^Go cannot be ordered'
exits 0 hotorder estimate -- sh -c './gopher; true'
contains out '^Go cannot be ordered'

refuses 127 hotorder estimate -- ./absent
refuses 125 hotorder estimate -o stripped -- ./stripped
./stripped
