# SPDX-License-Identifier: MIT
# Fitting works for gcc and clang, with and without LTO, for executables and libraries.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need clang ld.lld
write_functions 20 >lib.c
echo 'void run_hot(void); int main(void) { run_hot(); }' >main.c
while read -r compiler format option flags; do
	read -ra flags <<<"$flags"
	instrument "$compiler" -fPIC -shared lib.c -o libwork.so -Wl,-soname,libwork.so
	instrument "$compiler" main.c ./libwork.so -o user
	instrument "$compiler" main.c lib.c -o prog
	LD_LIBRARY_PATH=. hotorder record -o shared -- ./user
	hotorder record -o whole -- ./prog
	for kind in 'whole main.c -rdynamic' 'shared -fPIC -shared -Wl,-soname,libwork.so'; do
		read -r data arguments <<<"$kind"
		read -ra arguments <<<"lib.c $arguments"
		release "$compiler" "${flags[@]}" "${arguments[@]}" -o plain
		exits 1 hotorder verify -i "$data" plain
		exits 0 hotorder order -i "$data" --binary plain --format "$format" -o order
		contains err '100.0% by weight'
		release "$compiler" "${flags[@]}" "${arguments[@]}" -o ordered "-Wl,$option,order" \
			-Wl,--fatal-warnings
		hot_first ordered
		exits 0 hotorder verify -i "$data" ordered
	done
done <<'END'
gcc ld -T -fno-toplevel-reorder
gcc ld -T -fno-toplevel-reorder -flto -flto-partition=max
clang ld -T
clang lld --symbol-ordering-file -fuse-ld=lld -flto
clang lld --symbol-ordering-file -fuse-ld=lld -flto=thin
END
