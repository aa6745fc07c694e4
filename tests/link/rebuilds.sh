# SPDX-License-Identifier: MIT
# A second build does nothing, and a new profile links again.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

train gcc main.o fill.o
mkdir 'a dir'
cp hotorder.data/profile 'a dir/profile'
for linker in "${linkers[@]}"; do
	printf 'prog: main.o fill.o\n\t%s\n-include prog.d\n' \
		"hotorder link -i 'a dir/profile' gcc -fuse-ld=$linker main.o fill.o -o prog -Wl,--dependency-file=prog.d" >Makefile
	rm -f prog prog.d
	MAKEFLAGS='' make
	lacks prog.d "$TMPDIR"
	MAKEFLAGS='' make -q
	MAKEFLAGS='' exits 1 make -q -W "$PWD/a dir/profile"
done

[ -n "${NEW_CMAKE-}" ] || skip 'NEW_CMAKE names no CMake of 3.27 or later'
need ninja
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.27)
project(prog C)
add_compile_options(-O2 -ffunction-sections -fno-toplevel-reorder)
set(CMAKE_C_LINKER_LAUNCHER hotorder-link "--input=$PWD/a dir/profile")
add_executable(prog main.c fill.c)
END
# CMake asks no GNU ld before 2.41 for its dependencies.
LDFLAGS=-fuse-ld=lld "$NEW_CMAKE" -G Ninja -B build
ninja -C build
contains build/build.ninja dependency-file
gathered build/prog
exits 0 ninja -C build
contains out 'no work to do'
until [ 'a dir/profile' -nt build/prog ]; do touch 'a dir/profile'; done
exits 0 ninja -C build
contains out Linking
