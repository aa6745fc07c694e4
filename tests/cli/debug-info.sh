# SPDX-License-Identifier: MIT
# Names, files and lines come from every form of debug information, or from the symbol table.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need clang objcopy
write_simple_program
where() {
	rm -rf hotorder.data
	preload ./prog >/dev/null
	query '.[] | select(.symbol == "work") | "\(.name) \(.module) \(.file):\(.line) \(.calls) \(.first)"'
}

for compiler in gcc clang; do
	for flags in -gdwarf-4 -gdwarf-5 '-gdwarf-5 -gz' '-O0 -no-pie' -Wl,--build-id=none \
		"-ffile-prefix-map=$PWD=." -gsplit-dwarf; do
		# shellcheck disable=SC2086 # several flags
		{
			instrument $compiler $flags -c "$PWD/prog.c"
			$compiler $flags prog.o -o prog
		}
		equal "$compiler $flags $(where)" "$compiler $flags work prog prog.c:3 3 2"
	done
done
instrument gcc prog.c -flto -o prog
equal "$(where)" 'work prog prog.c:3 3 2'
clang -O2 -g -finstrument-functions-after-inlining prog.c -o prog
equal "$(where)" 'work prog prog.c:3 3 2'
instrument gcc prog.c -g0 -o prog
equal "$(where)" 'work prog null:null 3 2'

mkdir .debug
for id in sha1 none; do
	instrument gcc prog.c -o prog -Wl,--build-id=$id
	objcopy --only-keep-debug --compress-debug-sections prog .debug/prog.debug
	objcopy --strip-all --add-gnu-debuglink=.debug/prog.debug prog
	equal "$(where)" 'work prog prog.c:3 3 2'
	mv .debug/prog.debug .
	equal "$(where)" 'work prog prog.c:3 3 2'
done

# A debug file of another build must not be believed.
instrument gcc prog.c -Dwork=wrong -o prog.debug
exits 1 where
contains err stripped
