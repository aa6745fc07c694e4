# SPDX-License-Identifier: MIT
# Code outside .text is judged, and is ordered where the linker can. If not, the cause is named.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

# overruled CAUSE ID LINK...: link gives the plain output and the cause, and verify fails it.
overruled() {
	exits 1 hotorder link --strict "${@:3}" -o prog
	exits 0 hotorder link "${@:3}" -o prog
	contains err "warning: prog is not ordered: $1"
	exits 1 hotorder verify --format json prog
	equal "$(jq -r '.causes[].id' out)" "$2"
	lacks out function-sections
}

write_functions 100 >fill.c
release gcc -fno-toplevel-reorder -c fill.c
ld.bfd --verbose -pie | sed '1,/^====/d; /^====/,$d; /NEXT_SECTION/d' >default.ld # lld lacks that
sed 's/^  \.text  *:/.code :/' default.ld >code.ld
sed 's/^  \.text  *:/.fast : { *fill.o(.text .text.*) }\n&/' default.ld >fast.ld
sed 's/^  \.text  *:/.far : { *(.ltext .ltext.*) }\n&/' default.ld >far.ld

for linker in bfd lld; do
	train gcc -fuse-ld=$linker main.o fill.o -T code.ld
	exits 1 hotorder verify prog
	orders gcc -fuse-ld=$linker main.o fill.o -T code.ld
done
overruled 'its linker script places' not-ordered gcc main.o fill.o -T fast.ld
exits 0 hotorder link --strict gcc -fuse-ld=lld main.o fill.o -T fast.ld -o prog
contains err 'spreads the code that ran over .fast, .text$'
gathered prog
hotorder verify prog
objdump -t prog >symbols
contains symbols ' \.fast\s.* busy_1$'

orders gcc main.o fill.o -Wl,--sort-section=name

# With these names, sorting does not bring the busy functions together.
sed -E 's/(busy|cold)_([0-9]+)/f\2_\1/g' fill.c >mixed.c
release gcc -fno-toplevel-reorder -c mixed.c
train gcc main.o mixed.o
overruled '--sort-section=name overrules' not-ordered gcc -fuse-ld=gold main.o mixed.o -Wl,--sort-section=name
overruled '--unique overrules' own-output-sections gcc -fuse-ld=lld main.o mixed.o -Wl,--unique
overruled '--unique=.* overrules' own-output-sections gcc main.o mixed.o '-Wl,--unique=.text.*'

sed 's/noinline/&, section("mine")/' fill.c >named.c
release gcc -fno-toplevel-reorder -c named.c
train gcc main.o named.o
exits 0 hotorder link gcc main.o named.o -o prog
contains err 'warning: .*sections that its source names, as in mine'
exits 1 hotorder verify prog

# Only the library's start-up code runs.
echo 'int main(void) { return 0; }' >idle.c
release gcc -shared -fPIC fill.c -o libfill.so
gcc idle.c -L. -Wl,--no-as-needed,-rpath,"$PWD" -lfill -o idle
hotorder record --no-rebuild --module libfill.so -- ./idle
exits 1 hotorder verify libfill.so
contains out '^FAIL.*nothing to judge'

need clang-19 ld.lld-19
for names in -fno-unique-section-names -funique-section-names; do
	release clang-19 -mcmodel=large $names -c main.c fill.c
	for linker in "${linkers[@]}"; do
		train clang-19 -fuse-ld="$linker" main.o fill.o
		# mold sorts them by name, which here gathers the busy ones.
		[ "$linker" = mold ] || exits 1 hotorder verify prog
		orders clang-19 -fuse-ld="$linker" main.o fill.o
	done
done
for script in code.ld far.ld; do
	orders clang-19 main.o fill.o -T $script
done
objdump -t prog >symbols
contains symbols ' \.far\s.* busy_1$'
train clang-19 main.o fill.o
exits 1 hotorder verify prog
contains out 'Cause.*-mcmodel=large'
exits 0 hotorder order --binary prog
contains err 'warning: .*-mcmodel=large'
