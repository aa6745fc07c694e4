# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
# What the scripts here share. They run from the top of the checkout.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

build_packages=(gcc libc6-dev make autoconf automake pkgconf liburcu-dev libelf-dev libdw-dev
	libglib2.0-dev libjson-c-dev libiberty-dev zlib1g-dev libzstd-dev liblzma-dev libzydis-dev)
test_packages=(g++ clang lld mold libtool libcmocka-dev jq mandoc strace valgrind mount zstd python3 graphviz
	cmake meson ninja-build debhelper bash-completion zsh clang-19 lld-19 rustc cargo valgrind
	libssl-dev gdb debuginfod dwz xz-utils iproute2)
# Too large to ask of everyone: without them, the tests of the HTML page and of Go skip.
large_packages=(chromium chromium-driver firefox-esr curl golang-go)
lint_packages=(git clang-format clang-tidy shellcheck shfmt flake8 mypy)
page_lint_packages=(eslint node-js-yaml node-typescript)
sanitiser_packages=(libclang-rt-dev)
deb_packages=(build-essential lintian)
packages_directory=$PWD/build-packages
sanitised_cflags='-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# source_files [PATTERN...]: the files of the checkout, each ended by a NUL.
source_files() {
	git ls-files -z --cached --others --exclude-standard -- "$@"
}

source_archive() {
	source_files | tar --null --files-from - --ignore-failed-read -c
}

# logged NAME COMMAND...: shows the command's output only if it fails.
logged() {
	"${@:2}" >>"$packages_directory/$1.log" 2>&1 || {
		tail -n 60 "$packages_directory/$1.log" >&2
		echo "failed: ${*:2}" >&2
		return 1
	}
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the Debian packages that are missing. Elsewhere, configure names what it lacks.
install_packages() {
	local package wanted missing=()

	command -v dpkg-query >/dev/null || return 0
	for package; do
		[[ $package = *:* ]] && wanted=${package#*:} || wanted="all|$(dpkg --print-architecture)"
		dpkg-query -W -f '${Architecture} ${db:Status-Status}\n' "$package" 2>/dev/null |
			grep -E "^($wanted) installed$" >/dev/null ||
			missing+=("$package")
	done
	[ ${#missing[@]} != 0 ] || return 0
	echo "Installing ${missing[*]}" >&2
	as_root apt-get update -qq
	as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get -o DPkg::Lock::Timeout=600 install -qq -y --no-install-recommends \
		"${missing[@]}" >/dev/null
}

# Debian's multiarch packages for the 32-bit runtime.
install_32_bit_packages() {
	[ "$(dpkg --print-architecture 2>/dev/null)" = amd64 ] || return 0
	dpkg --print-foreign-architectures | grep -qx i386 || as_root dpkg --add-architecture i386
	install_packages gcc-multilib liburcu-dev:i386
}

# conda_create PREFIX PACKAGE...: installs the newest of each from conda-forge.
conda_create() {
	micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}" >&2
}

# conda_package PACKAGE: installs it from conda-forge, once, and prints where.
conda_package() {
	local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/hotorder-tools/$1

	if [ ! -e "$prefix/installed" ]; then
		rm -rf "$prefix"
		conda_create "$prefix" "$1"
		touch "$prefix/installed"
	fi
	echo "$prefix"
}

compile() {
	make -s -C "$1" -j"$(nproc)" --no-print-directory >/dev/null
}

# build DIRECTORY [CONFIGURE-ARGUMENT...]
build() {
	local configure

	[ -e configure ] || autoreconf --install
	mkdir -p "$1"
	configure=$(realpath --relative-to "$1" configure)
	(cd "$1" && "$configure" --quiet "${@:2}")
	compile "$1"
}

# The one clang build, which scripts/lint, scripts/fuzz and the sanitised tests share. Once it is up
# to date this changes nothing, so one of them may start while another runs.
build_sanitised() {
	install_packages "${build_packages[@]}" "${test_packages[@]}" "${sanitiser_packages[@]}"
	install_32_bit_packages
	if grep -qsxF "CFLAGS = $sanitised_cflags" build-sanitised/Makefile; then
		compile build-sanitised
	else
		rm -rf build-sanitised
		build build-sanitised --enable-werror CC=clang CFLAGS="$sanitised_cflags"
	fi
}

# check DIRECTORY [MAKE-ARGUMENT...]: runs the tests, and ends with a line of totals.
check() {
	local status=0

	find "$1" -name '*.trs' -delete
	VERBOSE=1 make -s -C "$1" -j"$(nproc)" --no-print-directory check "${@:2}" || status=$?
	find "$1" -name '*.trs' -exec cat {} + | awk '$1 == ":test-result:" { count[$2]++ }
		END { printf "%d passed, %d failed, %d skipped\n", count["PASS"],
			count["FAIL"] + count["ERROR"], count["SKIP"] }'
	return $status
}
