# SPDX-License-Identifier: MIT
# hotorder-link finds the form of order for each linker, and gives the same bytes each time.
# shellcheck source=tests/integration/common.bash
. "$TOP_SRCDIR/tests/integration/common.bash"

need clang ld.gold ld.lld mold
mv plain.mk Makefile
make hotorder-train CC=clang
while read -r compiler linker flags; do
	make -B CC="$compiler" CFLAGS="-O2 -g -fPIC -Werror $flags" LDFLAGS="-fuse-ld=$linker -Wl,--fatal-warnings"
	linked_by calc "$linker"
	ordered ./calc libsteps.so.1
	mv calc first
	make CC="$compiler" CFLAGS="-O2 -g -fPIC -Werror $flags" LDFLAGS="-fuse-ld=$linker -Wl,--fatal-warnings"
	cmp calc first
done <<'END'
gcc bfd
gcc gold
gcc lld
gcc mold
gcc gold -flto
clang bfd
clang lld -flto
clang lld -flto=thin
END

exits 0 make -B CFLAGS='-O2 -fPIC -flto' LDFLAGS=-fuse-ld=mold
contains err 'calc is not ordered: mold takes no order under LTO'
works ./calc libsteps.so.1
