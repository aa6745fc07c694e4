# SPDX-License-Identifier: MIT
# --pack-relocations packs them only where the program then starts. NEW_MOLD names a recent mold.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need ld.gold ld.lld-19 clang-19 mold
simple_program
hotorder record --quiet -- ./prog
echo 'void *pointers[1 << 15] = { [0 ...(1 << 15) - 1] = pointers };' >>prog.c
gcc -O2 -ffunction-sections -fPIE -c prog.c

# packs COMPILER OPTION...
packs() {
	exits 0 hotorder link "$@" prog.o -o linked
	contains err 'pack-relative-relocs would save'
	exits 0 hotorder link --strict --pack-relocations "$@" prog.o -o linked
	lacks err 'warning|would save'
	readelf -d linked >dynamic
	contains dynamic '\(RELR\)'
	equal "$(./linked)" 'done'
}

# declines REASON COMPILER OPTION...
declines() {
	exits 0 hotorder link --strict --pack-relocations "${@:2}" prog.o -o linked
	contains err "warning: the relocations of linked are not packed: $1"
	lacks err 'would save'
	readelf -d linked >dynamic
	lacks dynamic RELR
	equal "$(./linked)" 'done'
}

packs gcc
packs gcc -static-pie
packs clang-19 -fuse-ld=lld
declines 'GNU gold cannot' gcc -fuse-ld=gold
if [[ $(mold --version) = 'mold 1.'* ]]; then
	declines 'that needs mold 2.1, and this is 1' gcc -fuse-ld=mold
fi
if have "${NEW_MOLD:-new-mold}"; then
	packs gcc -fuse-ld=mold -B "${NEW_MOLD%/*}"
	packs clang-19 --ld-path="$NEW_MOLD"
fi

# The system's libc.so names the real library by its path, so this one is only looked at.
mkdir old
gcc -shared -x c /dev/null -o old/libc.so.6
declines 'old/libc.so.6 is older than glibc 2.36' gcc -Lold
