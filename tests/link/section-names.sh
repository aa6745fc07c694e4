# SPDX-License-Identifier: MIT
# Code is ordered whatever its sections and symbols are called, or the cause is named.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

sed -E 's/noinline\)\) void (cold_|busy_1)/noinline, ATTRIBUTE_\1)) void \1/' fill.c >marked.c
marked=(-DATTRIBUTE_cold_=cold -DATTRIBUTE_busy_1=hot -c marked.c)
release clang -fno-unique-section-names -c main.c fill.c "${marked[@]}"
for linker in "${linkers[@]}"; do
	orders clang -fuse-ld="$linker" main.o fill.o
	orders clang -fuse-ld="$linker" main.o marked.o
done

sed -E 's/noinline\)\) void ((busy|cold)_1)/noinline, hot)) void \1/' fill.c >marked.c
release gcc -fno-toplevel-reorder -c marked.c main.c fill.c
for linker in gold lld; do
	link=(gcc -fuse-ld="$linker" "-Wl,-z,keep-text-section-prefix" main.o marked.o)
	train "${link[@]}"
	exits 0 hotorder link --strict "${link[@]}" -o prog
	contains err 'keep-text-section-prefix'
	hotorder verify prog >verdict || contains verdict '^FAIL'
	contains verdict '(Note|Cause).*keep-text-section-prefix'
done

cat >versions.c <<'END'
void run_hot(void);
__attribute__((symver("work@V1"))) int work_old(void) { return 1; }
__attribute__((symver("work@@V2"))) int work_new(void) { run_hot(); return 2; }
END
echo 'V1 { global: work; local: *; }; V2 { global: work; } V1;' >versions.map
echo 'int work(void); int main(void) { return work() != 2; }' >user.c
release gcc -fPIC -fno-toplevel-reorder -c versions.c fill.c
for linker in "${linkers[@]}"; do
	link=(gcc -shared -fuse-ld="$linker" fill.o versions.o "-Wl,--version-script=versions.map,--fatal-warnings" -o libwork.so)
	"${link[@]}"
	gcc user.c -L. -lwork -Wl,-rpath,"$PWD" -o user
	hotorder record --no-rebuild --module libwork.so -- ./user
	hotorder link --strict "${link[@]}"
	./user
	gathered libwork.so work_new
	hotorder verify libwork.so
done
