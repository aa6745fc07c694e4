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
