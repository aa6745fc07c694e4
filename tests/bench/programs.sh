#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# Builds one of the real programs of the benchmark from Debian's source packages.
#
#   programs.sh CACHE PROGRAM VARIANT
#
# Each variant gets a directory, CACHE/PROGRAM-VARIANT, and is built once.
set -euo pipefail

mkdir -p "$1"
cache=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
release_flags=(-O2 -g -ffunction-sections)
declare -A variant_flags=([release]='' [hooks]=-finstrument-functions [gprof]=-pg
	[fentry]='-fprofile -mfentry' [blocks]=-fbasic-block-address-map)
compiler=gcc
[ "$3" != blocks ] || compiler=clang-19

# apt with lists of its own, so that the system needs no deb-src entry and no root.
private_apt() {
	apt-get -qq -o Dir::Etc::SourceList="$cache/apt/sources.list" \
		-o Dir::Etc::SourceParts=/dev/null -o Dir::State::Lists="$cache/apt/lists" \
		-o Dir::Cache="$cache/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

prepare_apt() {
	[ ! -e "$cache/apt/ready" ] || return 0
	mkdir -p "$cache/apt/lists/partial"
	# shellcheck disable=SC2016 # apt expands these fields
	apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' |
		grep -E ' bookworm main$' | sort -u >"$cache/apt/sources.list"
	private_apt update
	touch "$cache/apt/ready"
}

# unpack PACKAGE: leaves the upstream source in CACHE/PACKAGE.
unpack() {
	local download=$cache/$1.download

	[ ! -d "$cache/$1" ] || return 0
	prepare_apt
	mkdir -p "$download/source"
	(cd "$download" && private_apt source --download-only --tar-only "$1")
	tar -xf "$download/$1"_*.orig.tar.?z -C "$download/source" --strip-components=1
	mv "$download/source" "$cache/$1"
	rm -r "$download"
}

build_lua() {
	local source

	unpack lua5.4
	for source in "$cache"/lua5.4/src/*.c; do
		[ "${source##*/}" = luac.c ] || gcc "$@" -DLUA_USE_LINUX -c "$source"
	done
	gcc "$@" ./*.o -o lua -lm -ldl
}

build_sqlite() {
	unpack sqlite3
	[ -e "$cache/sqlite3/shell.c" ] ||
		(cd "$cache/sqlite3" && ./configure --disable-tcl && make sqlite3.c shell.c)
	$compiler "$@" -DSQLITE_ENABLE_{FTS4,FTS5,RTREE,MATH_FUNCTIONS} \
		-c "$cache"/sqlite3/{shell,sqlite3}.c
	$compiler "$@" shell.o sqlite3.o -o sqlite3 -lm
}

build_python() {
	unpack python3.11
	"$cache/python3.11/configure" OPT="-DNDEBUG -fwrapv $*"
	make -j"$(nproc)" python pybuilddir.txt
}

# Redis builds only in its source tree. `inputs` lists what the server's link takes.
build_redis() {
	unpack redis
	cp -r "$cache"/redis/. .
	make -C src MALLOC=libc OPTIMIZATION= CFLAGS="$*" redis-server redis-cli redis-benchmark
	rm src/redis-server
	make -C src MALLOC=libc OPTIMIZATION= CFLAGS="$*" V=1 redis-server |
		sed -n 's/.* -o redis-server //p' | xargs -n1 | sed "/^-/!s|^|$PWD/src/|" >inputs
}

build_ninja() {
	local source

	unpack ninja-build
	for source in "$cache"/ninja-build/src/*.cc; do
		case ${source##*/} in
		*test.cc | *bench.cc | *win32.cc | *.in.cc | browse.cc) ;;
		*) g++ "$@" -DNDEBUG -c "$source" ;;
		esac
	done
	g++ "$@" ./*.o -o ninja
}

build_jsonnet() {
	local top=$cache/jsonnet yaml=$cache/jsonnet/third_party/rapidyaml/rapidyaml

	unpack jsonnet
	{ od -An -v -tu1 "$top/stdlib/std.jsonnet" | sed 's/[0-9][0-9]*/&,/g'; echo 0; } >std.jsonnet.h
	printf '%s\0' "$top"/core/{desugarer,formatter,lexer,libjsonnet,parser,pass}.cpp \
		"$top"/core/{static_analysis,string_utils,vm}.cpp "$top"/cmd/{jsonnet,utils}.cpp \
		"$top/third_party/md5/md5.cpp" "$yaml"/src/c4/yml/*.cpp "$yaml"/ext/c4core/src/c4/*.cpp |
		xargs -0 -n1 -P"$(nproc)" g++ "$@" -I. -I"$top"/{include,third_party/{md5,json}} \
			-I"$yaml"/{src,ext/c4core/src} -c
	g++ "$@" ./*.o -o jsonnet
}

# Debian's archives have function sections, so only the link is ours. `inputs` lists what it takes.
build_compiler() {
	local flags libraries

	read -ra flags < <(llvm-config-19 --cxxflags)
	libraries=$(llvm-config-19 --libdir)
	clang++-19 "$@" -g0 "${flags[@]}" -c "$here/workloads/compiler.cc"
	printf '%s\n' "$PWD/compiler.o" -Wl,--gc-sections -Wl,--start-group \
		"$libraries"/lib{clang[[:upper:]],LLVM,Polly}*.a -Wl,--end-group -lz -lzstd -ltinfo >inputs
}

# build PROGRAM VARIANT
build() {
	local directory=$cache/$1-$2 flags

	[ ! -e "$directory/built" ] || return 0
	echo "building $1 ($2); the log is $directory/build.log" >&2
	mkdir -p "$directory"
	read -ra flags <<<"${variant_flags[$2]}"
	(
		cd "$directory"
		"build_$1" "${release_flags[@]}" "${flags[@]}"
		touch built
	) >"$directory/build.log" 2>&1
}

build "$2" "$3"
