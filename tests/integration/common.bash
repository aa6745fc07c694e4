# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# These tests use an installed hotorder: the system's if INSTALLED is set, else this build's,
# staged under another prefix than it was configured for. They start in a copy of examples/project.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need make
unset MAKEFLAGS MAKELEVEL MFLAGS CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS "${!DEB_@}" "${!DH_@}"
if [ -z "${INSTALLED-}" ]; then
	make -s -C "$TOP_BUILDDIR" install DESTDIR="$scratch/staged" >/dev/null
	PATH=$(dirname "$(find "$scratch/staged" -name hotorder-link)"):${PATH#*:}
	ACLOCAL_PATH=$(dirname "$(find "$scratch/staged" -name hotorder.m4)")
	export ACLOCAL_PATH
fi
cp -r "$TOP_SRCDIR/examples/project" source
chmod -R u+w source
cd source || exit
profile=$PWD/hotorder.profile

# ordered PROGRAM LIBRARY: both follow the profile, and work.
ordered() {
	hotorder verify -i "$profile" --threshold 0 "$1" >&2
	hotorder verify -i "$profile" --threshold 0 "$2" >&2
	works "$@"
}

unordered() {
	exits 1 hotorder verify -i "$profile" "$1"
	contains out ^FAIL
	exits 1 hotorder verify -i "$profile" "$2"
	contains out ^FAIL
	works "$@"
}

works() {
	equal "$(LD_LIBRARY_PATH=$(dirname "$2") "$1" 12 square reverse decimal)" 441
	nm -D "$1" "$2" >imports
	lacks imports cyg_profile
}

# The profile is of the program and its library. On x86-64 it is of the release, and has no calls.
trained_by_default() {
	local calls=1

	[ "$(uname -m)" != x86_64 ] || calls=null
	equal "$(query 'map(.module) | unique | join(" ")' -i "$profile")" 'calc libsteps.so.1'
	equal "$(field square calls -i "$profile")" $calls
}

# Replaces the profile by one of other functions, as a colleague's commit would.
change_profile() {
	sed -i 's/\<halve\>/add_digits/; s/\<print_hex\>/print_time/' "$profile"
}

# Runs a command on a PATH that has everything but hotorder.
without_hotorder() {
	if [ ! -d "$scratch/path" ]; then
		mkdir "$scratch/path"
		find /usr/bin/ -mindepth 1 -maxdepth 1 ! -name 'hotorder*' -exec ln -st "$scratch/path" {} +
	fi
	ACLOCAL_PATH='' PATH=$scratch/path "$@"
}

# linked_by BINARY LINKER
linked_by() {
	readelf -SW -p .comment "$1" >sections
	case $2 in
	bfd) lacks sections 'gold-version|LLD|mold' ;;
	gold) contains sections gold-version ;;
	*) grep -qi "$2" sections ;;
	esac
}

need_traps() {
	[ "$(uname -m)" = x86_64 ] || skip 'recording with traps needs x86-64'
	hotorder measure -o /dev/null -- true 2>err || { contains err ptrace && skip "$(cat err)"; }
}

# each_system MODE CHECK: trains a variant and builds with each build system, and then runs
# CHECK PROGRAM LIBRARY BUILD-COMMAND...
each_system() {
	local system

	need cmake autoreconf libtoolize meson ninja
	for system in make cmake autoconf meson; do
		echo "=== $system"
		cp -r "$scratch/source" "$scratch/$system"
		cd "$scratch/$system" || exit
		profile=$PWD/hotorder.profile
		"train_$system" "$@"
	done
}

train_make() {
	local make=(make -f plain.mk HOTORDER_MODE="$1")

	"${make[@]}" calc hotorder-train
	"${make[@]}"
	"$2" ./calc libsteps.so.1 "${make[@]}"
}

train_cmake() {
	cmake -B build -G Ninja -DHOTORDER_MODE="$1" -DCMAKE_BUILD_TYPE=RelWithDebInfo
	ninja -C build all hotorder-train
	ninja -C build
	"$2" build/calc build/libsteps.so.1 ninja -C build
}

train_autoconf() {
	autoreconf -i
	mkdir build
	(cd build && ../configure -q -C HOTORDER_MODE="$1")
	make -C build hotorder-train
	make -C build
	"$2" build/.libs/calc build/.libs/libsteps.so.1 make -C build
}

train_meson() {
	local setup=(meson setup -Dhotorder_mode="$1" --buildtype=debugoptimized)

	"${setup[@]}" training -Dhotorder_variant=true
	ninja -C training hotorder-train
	"${setup[@]}" release
	ninja -C release
	"$2" release/calc release/libsteps.so.1 ninja -C release
}
