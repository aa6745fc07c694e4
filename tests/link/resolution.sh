# SPDX-License-Identifier: MIT
# Symbols resolve, and constructors run, as in the plain link, while archives are ordered too.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

cat >wrap.c <<'END'
#include <stdio.h>
void __real_run_hot(void);
void __wrap_run_hot(void) { puts("wrapped"); __real_run_hot(); }
END
for name in first second unwanted; do
	echo "int puts(const char *); __attribute__((constructor)) static void init(void) { puts(\"$name\"); }" >$name.c
done
release gcc -c wrap.c first.c second.c unwanted.c
ar rc libfirst.a first.o
ar rc libfill.a unwanted.o fill.o
mkdir -p thin twin
ar rcT thin/libfill.a unwanted.o fill.o
cp unwanted.o twin/fill.o
ar qc libtwins.a twin/fill.o fill.o

for linker in "${linkers[@]}"; do
	link=(gcc -fuse-ld="$linker" main.o)
	orders "${link[@]}" fill.o wrap.o -Wl,--wrap=run_hot,--whole-archive libfirst.a -Wl,--no-whole-archive second.o
	equal "$(xargs <expected)" 'first second wrapped'
	orders "${link[@]}" -L. -lfill
	orders "${link[@]}" thin/libfill.a
	orders "${link[@]}" libtwins.a
	[ "$linker" = bfd ] || orders "${link[@]}" -Wl,--start-lib unwanted.o fill.o -Wl,--end-lib
	equal "$(cat expected)" ''
done

# The user's map names the user's files.
relink gcc -fuse-ld=mold main.o -L. -lfill -Wl,-Map,map
lacks map "$TMPDIR"
hotorder verify --link-map map prog
